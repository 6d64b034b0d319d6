# Les questions sont inventées, et leurs réponses sont calculées.
version: 1
title: La boucle d’outils
language: fr
guide: guide.md
x-example: calculator-fr-3
cases: cases.jsonl
goal: { score: 0.9, edit: [tools], variant: avec-outil }
defaults:
  prompt: prompts/repondre.txt
  maxSteps: 3
  maxTokens: 150
variants:
  - { name: seul }
  - { name: avec-outil, tools: tools/calculator.yaml }
