// Checks on which JavaScript's engines would disagree if they were left to themselves.
import { jsonLines } from "../../tests/support/command.js";
import { lastMessage, says } from "../../tests/support/mock-engine.js";

/** It does match, after more tries than any engine makes. WebKit gives up, and the others run out of time. */
const [RUNAWAY, LONG] = ["^(a+)+$|!", `${"a".repeat(60)}!`];

const TABLE = [
  [{ maxWords: 8 }, "中国的首都是北京。", "pass"],
  [{ maxWords: 7 }, "中国的首都是北京。", "wrong"],
  [{ maxWords: 4 }, "เมืองหลวงคือกรุงเทพ", "pass"],
  [{ equals: "İzmir’de 1000 ΟΔΟΣ" }, "İZMIR'DE 1\u202f000 οδος", "pass"],
  [{ contains: ["200", "Python 3.10"], excludes: "3.11" }, "Python 3.10 gives [100,200,300].", "pass"],
  [{ matches: String.raw`(?i)(?<=é)\p{Lu}\Z` }, "Été ou ÉTÉ, déjà ÉA", "pass"],
  [{ answer: "さいたま" }, "県庁所在地はさいたまです。", "pass"],
  [{ answer: "ปารีส" }, "เมืองหลวงคือปารีสค่ะ", "pass"],
  [{ answer: "1200 kg" }, "Il pèse **1\u202f200** kilos (soit ٢ sacs).", "pass"],
  [{ matches: "^b" }, "ab", "wrong"],
  [{ matches: RUNAWAY }, LONG, "error"],
  [{ replySchema: { patternProperties: { [RUNAWAY]: false } } }, { [LONG]: 1 }, "error"],
  [{ replySchema: { items: { format: "regex" } } }, ["(?i:a)"], "wrong"],
  [{ replySchema: { items: { format: "regex" } } }, ["(?<a>x)|(?<a>y)"], "wrong"],
];

export const FILES = {
  "checks.lab.yaml": { version: 1, cases: "cases.jsonl", variants: [{ name: "a" }] },
  "cases.jsonl": jsonLines(...TABLE.map(([expect], row) => ({ input: `${row}`, expect }))),
};
export const replyToRow = (body) => says(TABLE[lastMessage(body)][1]);
export const OUTCOMES = TABLE.map(([, , outcome]) => outcome);
