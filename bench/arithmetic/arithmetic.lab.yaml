# The problems are invented, and their answers are model-labelled.
version: 1
title: Reason, then answer
x-title-fr: Raisonner, puis répondre
guide: guide.md
x-example: arithmetic-2
cases: cases.jsonl
goal: { score: 0.7, edit: [schema], variant: explained }
defaults:
  prompt: prompts/steps.txt
  constrain: true
  maxTokens: 300
variants:
  - { name: direct, prompt: prompts/direct.txt, schema: schemas/direct.json }
  - { name: reasoning, schema: schemas/reasoning.json }
  - { name: explained, schema: schemas/explained.json }
