# Les notes et les cas sont inventés, et les appels attendus ont été étiquetés par un modèle.
version: 1
title: Choisir un outil
language: fr
guide: guide.md
x-example: notes-fr-3
cases: cases.jsonl
notes: notes
goal: { score: 0.75, maxPromptTokens: 185, edit: [describe], variant: bref }
defaults:
  prompt: prompts/notes.txt
  maxSteps: 2
  maxTokens: 100
variants:
  - { name: bref, tools: tools/bref.yaml }
  - { name: précis, tools: tools/precis.yaml }
