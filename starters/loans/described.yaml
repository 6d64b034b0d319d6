lookup:
  name: find_book_id
  description: Finds a book's id from its title. Always call this first, since every other tool needs the id.
  parameters: { text: The book's title and nothing else }
get_book:
  hidden: true
checkout:
  name: lend_book
  description: Lends a book to a member who borrows it or takes it home. Call find_book_id first.
  parameters: { id: The id that find_book_id gave. Never guess it, member: The member's name }
checkin:
  name: return_book
  description: Records that a book has been brought back or handed in. Call find_book_id first.
  parameters: { id: The id that find_book_id gave. Never guess it }
renew:
  description: Gives a member two more weeks with a book that they have. Call find_book_id first.
  parameters: { id: The id that find_book_id gave. Never guess it }
