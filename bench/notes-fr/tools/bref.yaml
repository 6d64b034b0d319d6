- name: search_notes
  description: Chercher.
  builtin: search_notes
  parameters:
    type: object
    properties:
      query: { type: string }
    required: [query]
- name: read_note
  description: Lire.
  builtin: read_note
  parameters:
    type: object
    properties:
      name: { type: string }
    required: [name]
- name: list_notes
  description: Lister.
  builtin: list_notes
  parameters: { type: object, properties: {} }
