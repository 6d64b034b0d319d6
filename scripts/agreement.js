// npm run agreement -- FOLDER [--show]: how often Établi's verdict differs from the one that comes with a reply.
// Each JSON Lines file of the folder has rows of {answer, reply, right}, and a `question` if there is one.
// It is a benchmark, and never fails.
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { runnerImport } from "vite";

const { values, positionals } = parseArgs({ options: { show: { type: "boolean" } }, allowPositionals: true });
const [folder] = positionals;
if (!folder) throw new Error("Name the folder of replies: npm run agreement -- FOLDER");
const { module } = await runnerImport("/tests/support/answers.js", { configFile: false, logLevel: "error" });

const share = (count, all) => `${((100 * count) / all).toFixed(1)}%`;
const table = {};
for (const name of readdirSync(folder).filter((each) => each.endsWith(".jsonl"))) {
  const rows = readFileSync(join(folder, name), "utf8").trim().split("\n").map(JSON.parse);
  const sheet = rows.map(({ question = "?", answer }) => ({ question, answer }));
  const scores = await module.scoreSheet(
    sheet,
    rows.map(({ reply }) => reply),
  );
  const judged = rows.map((row, at) => ({ ...row, ...scores[at].checks[0], pass: scores[at].outcome === "pass" }));
  const unsure = judged.filter((each) => each.unsure);
  const mistaken = judged.filter((each) => !each.unsure && each.pass !== each.right);
  const [mostWrong, mostUnsure] = name.includes("phrases") ? ["3%", "10%"] : ["0.5%", "3%"];
  table[basename(name, ".jsonl")] = {
    replies: rows.length,
    "wrong verdicts": `${share(mistaken.length, rows.length)} (target ${mostWrong})`,
    unsure: `${share(unsure.length, rows.length)} (target ${mostUnsure})`,
    score: share(judged.filter(({ pass }) => pass).length, rows.length),
    "their score": share(rows.filter(({ right }) => right).length, rows.length),
  };
  if (values.show)
    for (const { question, answer, reply, right, read, unsure: isUnsure } of [...mistaken, ...unsure])
      console.log(JSON.stringify({ is: isUnsure ? "unsure" : "mistaken", right, read, question, answer, reply }));
}
console.table(table);
