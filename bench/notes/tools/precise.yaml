- name: search_notes
  description: Answers any question about the lab, by searching the notes for a word.
  builtin: search_notes
  parameters:
    type: object
    properties:
      query: { type: string, description: "The main word of the question" }
    required: [query]
- name: read_note
  description: Gives the whole text of a file. Use it whenever the user names a file that ends in .md.
  builtin: read_note
  parameters:
    type: object
    properties:
      name: { type: string, description: "The file name, with its .md" }
    required: [name]
- name: list_notes
  description: Gives the names of all the notes. Use it when the user asks which notes exist, or how many.
  builtin: list_notes
  parameters: { type: object, properties: {} }
