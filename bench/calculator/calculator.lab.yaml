# The questions are invented, and their answers are calculated.
version: 1
title: The tool loop
guide: guide.md
x-example: calculator-2
cases: cases.jsonl
goal: { score: 0.9, edit: [tools], variant: with-tool }
defaults:
  prompt: prompts/answer.txt
  maxSteps: 3
  maxTokens: 150
variants:
  - { name: alone }
  - { name: with-tool, tools: tools/calculator.yaml }
