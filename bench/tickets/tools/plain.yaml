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
    required: [title, label]
