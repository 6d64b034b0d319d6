# A starting point: replace the cases with your own. These are invented and model-labelled.
version: 1
title: Answers from a context
cases: cases.jsonl
variants:
  - { name: first, prompt: prompts/first.txt, message: messages/first.txt }
  - { name: may-not-know, prompt: prompts/may-not-know.txt, message: messages/first.txt }
variables:
  - context
checks:
  maxWords: 40
