# The notes and cases are invented, and the expected calls are model-labelled.
version: 1
title: Choosing a tool
guide: guide.md
x-example: notes-2
cases: cases.jsonl
notes: notes
goal: { score: 0.85, maxPromptTokens: 185, edit: [describe], variant: terse }
defaults:
  prompt: prompts/notes.txt
  maxSteps: 2
  maxTokens: 100
variants:
  - { name: terse, tools: tools/terse.yaml }
  - { name: precise, tools: tools/precise.yaml }
