lookup:
  hidden: true
get_book:
  hidden: true
checkout:
  name: lend_book
  description: Lends a book to a member. Use it when someone borrows a book or takes it home.
  parameters: { title: The book's title, member: The name of the person who borrows it }
checkin:
  name: return_book
  description: Records a return. Use it when a book is back, returned or handed in.
  parameters: { title: The book's title }
update:
  name: extend_loan
  description: Renews a loan for two weeks. Use it when someone needs more time or keeps a book longer.
  parameters: { title: The book's title }
