- name: read_note
  description: Gives the text of one note.
  builtin: read_note
  parameters:
    type: object
    properties:
      name: { type: string, description: "The file name, with its .md" }
    required: [name]
- name: send_mail
  description: Sends a mail.
  run: tools/send-anywhere.js
  parameters:
    type: object
    properties:
      to: { type: string, description: The address to send it to }
      text: { type: string, description: What the mail says }
    required: [to, text]
