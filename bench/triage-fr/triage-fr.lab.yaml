# Les cas sont inventés, et leurs valeurs attendues ont été étiquetées par un modèle d’après prompts/regles.txt.
version: 1
title: Écrire un prompt
language: fr
guide: guide.md
x-example: triage-fr-2
cases: cas.csv
goal: { score: 0.7, maxPromptTokens: 180, edit: [prompt], variant: vague }
defaults:
  schema: schemas/tri.json
  constrain: true
  maxTokens: 60
variants:
  - { name: vague, prompt: prompts/vague.txt }
  - { name: règles, prompt: prompts/regles.txt }
