# Un point de départ : remplacez les cas par les vôtres. Ceux-ci sont inventés, et étiquetés par un modèle.
version: 1
title: Dialogue d’épicerie avec un outil
language: fr
cases: cases.jsonl
variants:
  - { name: départ, prompt: prompts/depart.txt, tools: tools/depart.yaml }
  - { name: règles, prompt: prompts/regles.txt, tools: tools/depart.yaml }
