# A starting point: replace the server and the cases with your own. These are invented and model-labelled.
# Each run acts on a copy of this folder, so books.json stays as it is.
version: 1
title: Library desk with tools that act
cases: cases.jsonl
mcpServers:
  desk: { command: node, args: [servers/desk/server.mjs] }
defaults: { prompt: prompt.txt, servers: [desk] }
variants:
  - { name: first }
  - { name: described, describe: described.yaml }
