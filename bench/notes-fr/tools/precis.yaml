- name: search_notes
  description: Cherche un mot dans les notes. Pour toute question sur le labo.
  builtin: search_notes
  parameters:
    type: object
    properties:
      query: { type: string, description: "Le mot principal de la question" }
    required: [query]
- name: read_note
  description: "Ouvre, montre, lit ou résume un fichier .md. À utiliser dès que la demande contient \".md\"."
  builtin: read_note
  parameters:
    type: object
    properties:
      name: { type: string, description: "Le nom du fichier, comme vpn.md" }
    required: [name]
- name: list_notes
  description: Donne la liste des notes, pour savoir lesquelles existent ou combien il y en a.
  builtin: list_notes
  parameters: { type: object, properties: {} }
