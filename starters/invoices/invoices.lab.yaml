# A starting point: replace the cases with your own. These are invented and model-labelled.
version: 1
title: Invoices to JSON
cases: cases.jsonl
variants:
  - { name: first, prompt: prompts/first.txt, schema: schemas/first.json, constrain: true }
  - { name: rules, prompt: prompts/rules.txt, schema: schemas/first.json, constrain: true }
compare:
  total:
    tolerance: 0.01
  items[].price:
    tolerance: 0.01
  items:
    order: any
    text: loose
  supplier:
    text: loose
