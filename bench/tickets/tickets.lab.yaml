# The messages are invented, and the expected calls are model-labelled.
version: 1
title: Where a rule lives
x-title-fr: Où mettre une règle
guide: guide.md
x-example: tickets-3
cases: cases.jsonl
goal: { score: 0.9, edit: [tools], variant: in-parameter }
defaults:
  maxSteps: 2
  maxTokens: 80
variants:
  - { name: in-prompt, prompt: prompts/with-rule.txt, tools: tools/plain.yaml }
  - { name: in-parameter, prompt: prompts/plain.txt, tools: tools/with-rule.yaml }
