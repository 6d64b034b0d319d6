- name: create_ticket
  description: Opens a ticket.
  result: Opened ticket 24.
  parameters:
    type: object
    properties:
      title:
        type: string
        description: A short title
      label:
        type: string
        description: The label is "defect" if something is broken, and "wish" if someone asks for something new.
    required: [title, label]
