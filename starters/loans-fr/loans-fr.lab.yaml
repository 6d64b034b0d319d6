# Un point de départ : remplacez le serveur et les cas par les vôtres. Ceux-ci sont inventés, et étiquetés par un modèle.
# Chaque essai agit sur une copie de ce dossier : livres.json reste tel quel.
version: 1
title: Guichet de prêt avec des outils qui agissent
language: fr
cases: cases.jsonl
mcpServers:
  guichet: { command: node, args: [servers/guichet/server.mjs] }
defaults: { prompt: consigne.txt, servers: [guichet] }
variants:
  - { name: départ }
  - { name: décrit, describe: decrit.yaml }
