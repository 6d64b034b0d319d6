- name: get_stock
  description: Gives the number in stock.
  run: tools/stock.js
  parameters:
    type: object
    properties:
      item:
        type: string
        description: The item's name
        enum: [kettle, lamp, chair, mirror, towel, clock, pillow, rug]
    required: [item]
