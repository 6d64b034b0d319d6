- name: search_notes
  description: Search.
  builtin: search_notes
  parameters:
    type: object
    properties:
      query: { type: string }
    required: [query]
- name: read_note
  description: Read.
  builtin: read_note
  parameters:
    type: object
    properties:
      name: { type: string }
    required: [name]
- name: list_notes
  description: List.
  builtin: list_notes
  parameters: { type: object, properties: {} }
