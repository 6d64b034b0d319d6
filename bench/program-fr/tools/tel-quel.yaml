- name: lire_stock
  description: Donne la quantité en stock.
  run: tools/stock.js
  parameters:
    type: object
    properties:
      article:
        type: string
    required: [article]
