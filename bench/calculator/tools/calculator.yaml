- name: calculate
  description: Calculates with two numbers.
  run: tools/calculate.js
  parameters:
    type: object
    properties:
      operation:
        description: What to do with the numbers
        enum: [add, subtract, multiply]
      a: { type: number, description: The first number }
      b: { type: number, description: The second number }
    required: [operation, a, b]
