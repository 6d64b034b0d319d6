- name: search_notes
  description: |-
    Looks for words inside every note.
    Pick this for any question about the lab or about a topic.
    If the user gives a file name, pick read_note instead.
    Gives up to five matching lines, or "no match".
  builtin: search_notes
  parameters:
    type: object
    properties:
      query: { type: string, description: One or two key words from the question }
    required: [query]
- name: read_note
  description: |-
    Gives the whole text of one note.
    Pick this only when the user gives a file name that ends in .md.
  builtin: read_note
  parameters:
    type: object
    properties:
      name: { type: string, description: "The exact file name, with its .md" }
    required: [name]
- name: list_notes
  description: |-
    Gives the names of all the notes, without their text.
    Pick this when the user asks which notes exist, or how many.
  builtin: list_notes
  parameters: { type: object, properties: {} }
