- name: create_ticket
  description: Opens a ticket.
  result: Opened ticket 24.
  parameters:
    type: object
    properties:
      title:
        type: string
      label:
        type: string
    required: [title, label]
