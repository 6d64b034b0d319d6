- name: calculate
  description: Calcule avec deux nombres.
  run: tools/calculate.js
  parameters:
    type: object
    properties:
      operation:
        description: Le calcul à faire
        enum: [add, subtract, multiply]
      a: { type: number, description: Le premier nombre }
      b: { type: number, description: Le second nombre }
    required: [operation, a, b]
