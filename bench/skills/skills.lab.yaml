# The procedures and cases are invented, and the expected answers are model-labelled.
version: 1
title: Skills on demand
x-title-fr: Des compétences à la demande
guide: guide.md
x-example: skills-2
cases: cases.jsonl
goal: { score: 0.75, maxPromptTokens: 355, edit: [skills], variant: on-demand }
defaults:
  maxSteps: 3
  maxTokens: 160
variants:
  - { name: all-in-prompt, prompt: prompts/everything.txt }
  - { name: on-demand, prompt: prompts/desk.txt, skills: skills }
