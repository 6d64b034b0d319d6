# Un point de départ : remplacez les cas par les vôtres. Ceux-ci sont inventés, et étiquetés par un modèle.
version: 1
title: Factures en JSON
language: fr
cases: cases.jsonl
variants:
  - { name: départ, prompt: prompts/depart.txt, schema: schemas/depart.json, constrain: true }
  - { name: règles, prompt: prompts/regles.txt, schema: schemas/depart.json, constrain: true }
compare:
  total:
    tolerance: 0.01
  articles[].prix:
    tolerance: 0.01
  articles:
    order: any
    text: loose
  fournisseur:
    text: loose
