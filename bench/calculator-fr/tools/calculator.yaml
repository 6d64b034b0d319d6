- name: calculate
  description: Calcule avec deux nombres.
  run: tools/calculate.js
  parameters:
    type: object
    properties:
      operation: { enum: [add, subtract, multiply] }
      a: { type: number }
      b: { type: number }
    required: [operation, a, b]
