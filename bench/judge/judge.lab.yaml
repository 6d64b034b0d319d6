# The complaints are invented. They have no expected answer: a judge reads the replies, and you mark them.
version: 1
title: Checking a judge
x-title-fr: Vérifier un juge
guide: guide.md
x-example: judge
cases: cases.jsonl
marks: marks.jsonl
goal: { score: 0.8, maxPromptTokens: 25, edit: [prompt], variant: plain }
checks:
  rubric: The reply is a good answer to the customer.
defaults:
  maxTokens: 100
variants:
  - { name: plain, prompt: prompts/plain.txt }
  - { name: hand-over, prompt: prompts/hand-over.txt }
