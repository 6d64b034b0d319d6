// From a fault to a check.
import { counter } from "../format/numbers";

const count = counter("en");
const quoted = (texts: readonly string[]) => texts.map((text) => `“${text}”`);

export const offers = {
  title: (fault: string) => `Make “${fault}” a check`,
  maxWords: (words: number) => `At most ${count(words, "word")}`,
  noNewNumbers: "No number that the model was not given",
  excludes: (texts: readonly string[]) => `Never says ${quoted(texts).join(" or ")}`,
  contains: (texts: readonly string[]) => `Always says ${quoted(texts).join(" and ")}`,
  opens: (words: readonly string[]) => `Begins with ${quoted(words).join(" or ")}`,
  patterns: {
    placeholder: "No [placeholder] left in",
    markdown: "No Markdown",
    list: "No list",
    link: "No link",
    email: "No email address",
    subject: "No subject line",
    emoji: "No emoji",
    robot: "No talk of being a language model",
  },
  rubric: "Ask a judge",
  rubricHint: "A model reads each reply. That is slower, and it can be wrong.",
  criterion: (fault: string) => `The reply avoids this fault: ${fault}.`,
  joins: (criterion: string) => `The judge is asked it with the present criterion: ${criterion}`,
  agrees: (read: number) =>
    read === 1 ? "Agrees with the reply that you have read." : `Agrees with all ${read} replies that you have read.`,
  figures: (caught: number, faulty: number, alsoFails: number, others: number) =>
    `Catches ${caught} of ${count(faulty, "reply", "replies")} with this fault, and ${alsoFails} of ${others} where you did not name it.`,
  failsNearlyAll: "It fails nearly every reply, so it would tell you little.",
  mayBeChance: "That may be chance.",
  noneLikely: "No check in code fits this fault yet. A judge can look for it.",
  differences: "Where it differs from you",
  missed: "You named this fault, but the check passes it",
  alsoFailed: "You did not name this fault, but the check fails it",
  words: (words: number) => count(words, "word"),
  waiting: "The judge will be asked once the bench has ended.",
  ask: "Ask the judge",
  accept: "Add the check",
  added: (fault: string) => `Every case is now checked for “${fault}”.`,
};
