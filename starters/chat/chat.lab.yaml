# A starting point: replace the cases with your own. These are invented and model-labelled.
version: 1
title: Shop chat with a tool
cases: cases.jsonl
variants:
  - { name: first, prompt: prompts/first.txt, tools: tools/first.yaml }
  - { name: rules, prompt: prompts/rules.txt, tools: tools/first.yaml }
