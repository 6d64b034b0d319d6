# Le magasin et les questions sont inventés, et les réponses attendues ont été étiquetées par un modèle.
# calls.jsonl est le journal que `etabli watch` a tenu de loop.py, sur granite-4.0-350m-Q8_0.
version: 1
title: Votre propre programme
language: fr
guide: guide.md
x-example: program-fr
cases: cases.jsonl
defaults:
  prompt: prompts/stock.txt
  maxSteps: 3
  maxTokens: 60
variants:
  - { name: tel-quel, tools: tools/tel-quel.yaml }
  - { name: avec-liste, tools: tools/avec-liste.yaml }
