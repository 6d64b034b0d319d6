# Measures a judge: see ../measurements.md. The cases and the marked replies are invented and model-labelled.
version: 1
title: Checking a judge
cases: cases.jsonl
marks: marks.jsonl
variables: [context]
checks:
  rubric: The reply is correct according to the context and invents nothing. If the context lacks the answer, the reply says so.
variants:
  - { name: plain, message: message.txt }
