- name: add
  description: Adds two numbers and gives their sum.
  run: tools/add.js
  parameters:
    type: object
    properties:
      a: { type: number, description: The first number }
      b: { type: number, description: The second number }
    required: [a, b]
- name: word_count
  description: Counts the words in a text.
  run: tools/word_count.js
  parameters:
    type: object
    properties:
      text: { type: string, description: "The text to count, without its quotes" }
    required: [text]
