# Les commandes sont inventées, et leurs valeurs attendues ont été étiquetées par un modèle.
version: 1
title: Demander, réparer ou imposer
language: fr
guide: guide.md
x-example: orders-fr-3
cases: cases.jsonl
goal: { score: 0.7, edit: [prompt], variant: demandé }
defaults:
  prompt: prompts/commande.txt
  schema: schemas/commande.json
  maxTokens: 100
variants:
  - { name: demandé, prompt: prompts/demande.txt }
  - { name: réparé, repairs: 1 }
  - { name: imposé, constrain: true }
