# The cases are invented, and their expected values are model-labelled by the rules in prompts/rules.txt.
version: 1
title: Writing a prompt
guide: guide.md
x-example: triage-2
cases: cases.jsonl
goal: { score: 0.7, maxPromptTokens: 130, edit: [prompt], variant: vague }
defaults:
  schema: schemas/triage.json
  constrain: true
  maxTokens: 60
variants:
  - { name: vague, prompt: prompts/vague.txt }
  - { name: rules, prompt: prompts/rules.txt }
