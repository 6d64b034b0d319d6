- name: lire_stock
  description: Donne la quantité en stock.
  run: tools/stock.js
  parameters:
    type: object
    properties:
      article:
        type: string
        description: Le nom de l’article
        enum: [bouilloire, lampe, chaise, miroir, serviette, horloge, oreiller, coussin]
    required: [article]
