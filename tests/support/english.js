// Finds English in a text that should be French: any word of the English messages, or of a code, that French does not share.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseAst } from "vite";
import { EXPECT_KEYS } from "../../src/core/checks/expect.ts";
import { ROOT } from "./command.js";

/** Names that are the same in every language. */
const NAMES = `alt anthropic apache api chrome claude com cors cpp csv ctrl cursor edge en etabli établi evals excel firefox fr gbnf
  gemini gguf holm html http https id javascript json jspi llama lm localhost mac markdown mcp mm node nvm oauth ocr ollama openai
  pdf powershell promptfoo python rpc smollm sse stderr stdio stdout streamable studio tab typescript vs web webassembly webgpu
  wilson windows xlsx yaml zip`;

/** French words that are spelt as English ones. The list is fixed, so that English put into a French message is found. */
const SHARED = `ablation accents actions argument arguments assistant budget cache cause change chat classes client code comment
  compatible con configuration confusion conversation conversations copies correction date dates description exact expression final focus
  format gain guide image indentation instruction instructions invisible local long machine me menu message messages met
  minutes note notes on options original page pages part pause permission phrase phrases place points port ports position prompt prompts question questions rate
  refuse score scores script scripts second secret silence site solution standard terminal test tests total transport type unique
  validation variable variables variation verdict version versions`;

/** Of a node, the parts that are code even when they are strings. */
const NOT_SHOWN = {
  ImportDeclaration: "source",
  Property: "key",
  MemberExpression: "property",
  TSLiteralType: "literal",
};

function* literalsIn(node) {
  if (node === null || typeof node !== "object" || node.operator === "===") return;
  if (node.type === "Literal" && typeof node.value === "string") yield node.value;
  if (node.type === "TemplateLiteral") yield node.quasis.map(({ value }) => value.cooked).join("…");
  for (const [key, child] of Object.entries(node)) if (key !== NOT_SHOWN[node.type]) yield* literalsIn(child);
}

const read = (path) => readFileSync(join(ROOT, "src", path), "utf8");

/** Every text of a language's messages, read from their source, since most are functions. */
export const messagesIn = (language) =>
  readdirSync(join(ROOT, "src/messages", language))
    .filter((file) => file.endsWith(".ts"))
    .flatMap((file) =>
      [...literalsIn(parseAst(read(`messages/${language}/${file}`), { lang: "ts" }))].map((text) => ({ file, text })),
    );

/** Code, a key of JSON, a template's variable, an address, a path, a file's name and a name_with_underscores are of no language. */
const NOT_PROSE =
  /`[^`]*`|"\w+":|\{\{.*?\}\}|\S*\w(?:\/|:\/\/)[a-z\d]\S*|[\w-]*(?:\.[a-z]+)*\.(?:jsonl?|ya?ml|md|m?js|txt|py|ts|gguf|zip)\b|\w+_\w+/gi;

/** Names, units and bits of syntax whose words would be English anywhere else. */
const PHRASES =
  /(?:llama|notes)-server|b0-unknown|ollama serve|«\s(?:none|true)\s»|JSON (?:Lines|Schema)|draft-07|root ::=|^name:|\d\sGo\b/gm;

const wordsIn = (text) =>
  text
    .replace(NOT_PROSE, " ")
    .replace(PHRASES, " ")
    .toLowerCase()
    .match(/\p{L}{2,}/gu) ?? [];

const keysIn = (path, pattern) => [...read(path).matchAll(pattern)].map(([, key]) => key);
const CODES = [
  ...["core/base/problem.ts", "core/run/findings/finding.ts"].flatMap((path) => keysIn(path, /^ {2}"?([\w-]+)"?: /gm)),
  ...EXPECT_KEYS,
];

const ENGLISH = new Set([...messagesIn("en").map(({ text }) => text), ...CODES].flatMap(wordsIn));
for (const word of wordsIn(`${NAMES} ${SHARED}`)) ENGLISH.delete(word);

/** The texts that have English in them, each after its English words. */
export const withEnglish = (texts) =>
  texts.flatMap((text) => {
    const found = new Set(wordsIn(text).filter((word) => ENGLISH.has(word)));
    return found.size > 0 ? `${[...found].join(", ")} ← ${text}` : [];
  });
