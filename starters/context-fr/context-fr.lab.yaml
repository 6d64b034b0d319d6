# Un point de départ : remplacez les cas par les vôtres. Ceux-ci sont inventés, et étiquetés par un modèle.
version: 1
title: Réponses tirées d’un contexte
language: fr
cases: cases.jsonl
variants:
  - { name: départ, prompt: prompts/depart.txt, message: messages/depart.txt }
  - { name: peut-ignorer, prompt: prompts/peut-ignorer.txt, message: messages/depart.txt }
variables:
  - contexte
checks:
  maxWords: 40
