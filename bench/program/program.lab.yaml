# The shop and the questions are invented, and the expected answers are model-labelled.
# calls.jsonl is the log that `etabli watch` kept of loop.py, on granite-4.0-350m-Q8_0.
version: 1
title: Your own program
guide: guide.md
x-example: program
cases: cases.jsonl
defaults:
  prompt: prompts/stock.txt
  maxSteps: 3
  maxTokens: 60
variants:
  - { name: as-written, tools: tools/as-written.yaml }
  - { name: listed, tools: tools/listed.yaml }
