- name: add_to_basket
  description: Puts a product in the customer's basket, and gives the whole basket.
  run: tools/add-to-basket.js
  parameters:
    type: object
    properties:
      product:
        type: string
        description: The product to add
        enum:
          - apple
          - bread
          - egg
          - milk
      quantity:
        type: integer
        description: How many to add
    required:
      - product
      - quantity
