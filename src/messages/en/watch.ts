// The user's own program: watching it, and opening its log.
import type { Lifted } from "../../core/watch/lift";
import { counter } from "../format/numbers";

const count = counter("en");

export const watch = {
  notWatching: "See your own program on the stage",
  howToStart: "Start Établi with `etabli watch --engine URL`. It gives an address for your program to call.",
  orDrop: "You can also drop a log on the page, or paste a list of messages under “New lab”.",
  waiting: "Waiting for your program's first call",
  watching: (engine: string) => `Watching. The calls go on to ${engine}`,
  gone: "`etabli watch` has stopped, so your program's calls reach no model. Start it again, and this page finds it.",
  address: "Address",
  byVariable: "Start your program with this variable:",
  byLine: "A program that has a `base_url` of its own ignores the variable. Change that line instead:",
  byOllama: "Ollama's own client reads this one:",
  everyConversation: "Conversations",
  conversations: (all: number) => count(all, "conversation"),
  withFaults: (faulty: number) => `${faulty} with faults`,
  calls: (calls: number) => count(calls, "call"),
  faults: "The program's faults",
  noFault: "No fault was found in what the program sent.",
  altered: "The program sends this list instead",
  clear: "Clear",
  cleared: "Cleared the conversations.",
  replaced: "The log has taken the place of the earlier conversations.",
  pasted: "Pasted messages",
  makeLab: "Make a lab of these",
  labTitle: "My program",
  variant: "watched",
  logged: "log",
  made: ({ cases, leftOut, unlike, skipped, unlogged }: Omit<Lifted, "lab">) =>
    [
      `Made a lab with ${count(cases, "case")}.`,
      unlike > 0 && `${count(unlike, "conversation")} had another prompt, schema or tools than its variant.`,
      skipped > 0 && `${count(skipped, "conversation")} had no input or a broken history, and made no case.`,
      unlogged > 0 && `The replies to ${count(unlogged, "case")} did not fit in its log.`,
      leftOut.length > 0 && `The variant does without the request's \`${leftOut.join("`, `")}\`.`,
    ]
      .filter(Boolean)
      .join(" "),
  areRight: {
    title: "Are these replies right answers?",
    hint: "Each line of `messages` ends with a reply. In a program's log, it is what the model said, right or wrong. In a set of examples, it is what the model should say.",
    read: "No, open them as a log",
    expect: "Yes, add them as cases",
  },
};
