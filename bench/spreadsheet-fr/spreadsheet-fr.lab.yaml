# Les messages sont inventés, et leurs thèmes ont été étiquetés par un modèle.
version: 1
title: Votre propre tableur
language: fr
guide: guide.md
x-example: spreadsheet-fr
cases: messages.csv
defaults:
  maxTokens: 100
variants:
  - { name: départ, prompt: prompts/depart.txt }
