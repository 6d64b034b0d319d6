- name: get_stock
  description: Gives the number in stock.
  run: tools/stock.js
  parameters:
    type: object
    properties:
      item:
        type: string
    required: [item]
