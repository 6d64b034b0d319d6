// Labs: the menu, and the ways to begin one.

export const labWords = {
  labs: {
    label: (title: string) => `Lab: ${title}`,
    untitled: "New lab",
    add: "New lab",
    duplicate: "Duplicate this lab",
    rename: "Rename this lab",
    remove: "Delete this lab",
    starters: {
      invoices: "from invoices to JSON",
      context: "from answers in a context",
      chat: "from a chat with a tool",
      loans: "from a server whose tools act",
    },
    download: {
      title: (site: string) => `Download a lab from ${site}?`,
      hint: "The link that you followed names a lab on another site, which will see your request. It opens as a copy, and nothing in it runs until you ask.",
      going: "Downloading the lab…",
      agree: "Download and open",
    },
    lessons: "Lessons",
    fromExample: "Fresh copy of a lesson",
  },
};
