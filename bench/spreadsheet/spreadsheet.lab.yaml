# The messages are invented, and their topics are model-labelled.
version: 1
title: Your own spreadsheet
guide: guide.md
x-example: spreadsheet
cases: messages.csv
defaults:
  maxTokens: 100
variants:
  - { name: first, prompt: prompts/first.txt }
