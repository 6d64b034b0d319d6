# The shop and the cases are invented, and the expected answers are model-labelled.
version: 1
title: An MCP server
x-title-fr: Un serveur MCP
guide: guide.md
x-example: catalogue-2
cases: cases.jsonl
goal: { score: 0.8, edit: [describe], variant: reworded }
mcpServers:
  catalogue: { command: node, args: [server.mjs] }
defaults:
  prompt: prompts/shop.txt
  servers: [catalogue]
  maxSteps: 3
  maxTokens: 100
variants:
  - { name: as-served }
  - { name: reworded, describe: tools/reworded.yaml }
