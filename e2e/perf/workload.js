import { jsonLines, scratchFolder } from "../../tests/support/command.js";
import { lastMessage, says, startEngine, systemOf } from "../../tests/support/mock-engine.js";
import { releasedLab } from "../../tests/support/released.js";

const CATEGORIES = ["outage", "slowness", "access", "question"];
const shipped = (path) => releasedLab("triage")[path];

/** The triage lab's prompt and schema, with any number of cases and variants. */
export function labFiles(cases, variants, promptOf = (index) => `${shipped("prompts/rules.txt")}Version ${index}`) {
  const names = Array.from({ length: variants }, (_, index) => `v${index}`);
  const rows = Array.from({ length: cases }, (_, index) => ({
    message: `The printer on the second floor has stopped again, in room ${index}`,
    category: CATEGORIES[index % 4],
    urgency: "normal",
  }));
  return {
    "perf.lab.yaml": JSON.stringify({
      version: 1,
      title: "Perf",
      cases: "cases.jsonl",
      defaults: { schema: "schema.json", maxTokens: 4 },
      variants: names.map((name) => ({ name, prompt: `${name}.txt` })),
    }),
    "cases.jsonl": jsonLines(...rows),
    "schema.json": shipped("schemas/triage.json"),
    ...Object.fromEntries(names.map((name, index) => [`${name}.txt`, promptOf(index)])),
  };
}

const numberEnding = (text) => Number(/\d*\s*$/.exec(text)[0]);

/** Answers at once. Each variant gets another fifth of the cases wrong, and no two replies are the same. */
const instantEngine = () =>
  startEngine({
    reply(body) {
      const [room, version] = [lastMessage(body), systemOf(body)].map(numberEnding);
      const category = room % 5 === version ? "other" : CATEGORIES[room % 4];
      return says({ category, urgency: "normal", reason: `The printer in room ${room} has stopped.` });
    },
  });

export async function withWorkload(files, work) {
  const [engine, folder] = [await instantEngine(), scratchFolder(files)];
  try {
    return await work(engine, folder.path);
  } finally {
    await engine.close();
    folder.remove();
  }
}
