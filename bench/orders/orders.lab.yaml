# The orders are invented, and their expected values are model-labelled.
version: 1
title: Ask, repair or enforce
guide: guide.md
x-example: orders-2
cases: cases.jsonl
goal: { score: 0.6, edit: [prompt], variant: asked }
defaults:
  prompt: prompts/order.txt
  schema: schemas/order.json
  maxTokens: 100
variants:
  - { name: asked, prompt: prompts/asked.txt }
  - { name: repaired, repairs: 1 }
  - { name: enforced, constrain: true }
