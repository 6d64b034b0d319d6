- name: ajouter_au_panier
  description: Met un produit dans le panier du client, et renvoie tout le panier.
  run: tools/ajouter-au-panier.js
  parameters:
    type: object
    properties:
      produit:
        type: string
        description: Le produit à ajouter
        enum:
          - pomme
          - pain
          - citron
          - lait
      quantite:
        type: integer
        description: Combien en ajouter
    required:
      - produit
      - quantite
