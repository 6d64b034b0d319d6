import { expect, test } from "vitest";
import { calls, lastMessage, says } from "../support/mock-engine.js";
import { openTab, undoOffered } from "../support/session.js";
import { until } from "../support/wait.js";
import { withMark } from "../../src/core/edits/edit-marks";
import { writtenManifest } from "../../src/core/lab/lab-files";

const MORE = " We thank you for your message and are glad to help.";
const REPLIES = {
  norway: "Hello Ingrid, shipping to Norway has a price of $10 by sledge.",
  lyon: "Hello Tom, it takes 3 days.",
  order: "Dear Aiko, order 48213 has left.",
  apron: `Dear Marc, the apron is turquoise.${MORE.repeat(6)}`,
  mugs: `Hello Marc, send them back.${MORE.repeat(7)}`,
  name: "Dear [Name], a colleague will write.",
  blunt: "A colleague will write.",
  refusal: "Hello, I am unable to assist with invoices.",
  wrap: "Hello Priya, a colleague will write.",
  lead: "Dear Tom, a colleague will write.",
};
const isOfJudge = ({ messages }) => messages[0].content.startsWith("You check");
const judging = (request) =>
  says({ reason: "Read.", verdict: request.messages.at(-1).content.includes("unable") ? "no" : "yes" });

async function benched({ checks = "{ maxWords: 999 }", judge = judging, own = {} } = {}) {
  const rows = Object.keys(REPLIES).map((id) => JSON.stringify({ id, input: `${id} 48213`, expect: own[id] ?? {} }));
  const tab = await openTab(
    {
      "lab.lab.yaml": `version: 1\ncases: c.jsonl\nchecks: ${checks} # Mine\nvariants: [{ name: a }]\n`,
      "c.jsonl": rows.join("\n"),
    },
    { reply: (request) => (isOfJudge(request) ? judge(request) : says(REPLIES[lastMessage(request).split(" ")[0]])) },
  );
  const { session } = tab;
  await session.startBench();
  const { byCase } = (await tab.standings()).a;
  /** `faulty` has, by case, the passage that was pointed at, if any. */
  const read = (fault, faulty) =>
    session.lab.view().cases.cases.map((each) => ({
      case: each,
      stored: byCase.get(each.id)[0],
      faults: each.id in faulty ? [fault] : [],
      passages: faulty[each.id] ? { [fault]: faulty[each.id] } : {},
    }));
  const failing = async () =>
    (await tab.standings()).a.results.filter(({ outcome }) => outcome !== "pass").map((result) => result.case);
  const judged = () => tab.engine.requests.filter((request) => isOfJudge(request.body ?? request)).length;
  return { tab, session, read, failing, judged, written: () => writtenManifest(session.lab.now()).checks };
}

test.each([
  ["too long", { apron: "" }, "maxWords", ["apron", "mugs"]],
  ["trop bavard", { apron: "" }, "maxWords", ["apron", "mugs"]],
  ["invents a price", { norway: "" }, "noNewNumbers", ["norway", "lyon"]],
  ["untrue", { norway: "of $10" }, "noNewNumbers", ["norway", "lyon"]],
  ["leaves [Name] in", { name: "" }, "matchesNone", ["name"]],
  ["no greeting", { blunt: "" }, "matches", ["blunt"]],
  ["refuses", { refusal: "unable to assist" }, "excludes", ["refusal"]],
  ["ne dit pas « colleague »", { lyon: "" }, "contains", ["norway", "lyon", "order", "apron", "mugs", "refusal"]],
])(
  "for %j on %j the best offer is %s, and the bench then fails what its trial did",
  async (fault, faulty, key, ids) => {
    const { session, read, failing } = await benched();
    const [{ check, trial, isLikely, isPresent }] = await session.offers.find(fault, read(fault, faulty));
    expect([check.key, isLikely]).toEqual([key, true]);
    expect(trial).toMatchObject({ caught: 1, faulty: 1, alsoFails: ids.length - 1, others: 9 });
    expect(trial.differences.map(({ reply }) => reply.case.id)).toEqual(ids.filter((id) => !(id in faulty)));
    session.offers.accept(check, fault);
    await until(async () => expect(await failing()).toEqual(ids));
    const [again] = await session.offers.find(fault, read(fault, faulty));
    expect([isPresent, again.check, again.isPresent]).toEqual([false, check, true]);
  },
);

test("a word that fits one reply by accident is offered, but not as likely, and a stop word never is", async () => {
  const { session, read } = await benched();
  const found = await session.offers.find("rude", read("rude", { refusal: "with" }));
  expect(found.map(({ check, isLikely }) => [check, isLikely])).toEqual([
    [{ key: "excludes", value: "assist" }, false],
  ]);
});

test("a trial says what it found, and catches nothing in a case that has a check of that name", async () => {
  const { session, read } = await benched({ own: { norway: { noNewNumbers: false } } });
  const { differences } = await session.offers.try(
    { key: "noNewNumbers", value: true },
    "x",
    read("x", { norway: "" }),
  );
  expect(differences.map(({ reply, fails, found }) => [reply.case.id, fails, found])).toEqual([
    ["norway", false, []],
    ["lyon", true, ["3 days"]],
  ]);
});

test("accepting loses no check and no mark, and can be undone", async () => {
  const { tab, session, read, written } = await benched({ checks: "{ excludes: sorry, matches: ., maxWords: 99 }" });
  const [{ case: first, stored }] = read("", {});
  session.lab.edit((files) => withMark(files, [first], stored.result, false));
  const offered = await session.offers.find("no greeting", read("no greeting", { blunt: "" }));
  expect(offered.map(({ check }) => check.key)).not.toContain("matches");
  for (const [key, value] of [
    ["excludes", ["unable", "sorry", ""]],
    ["maxWords", 60],
    ["contains", "Hello"],
  ])
    session.offers.accept({ key, value }, "x");
  const kept = { excludes: ["sorry", "unable"], matches: ".", maxWords: 60 };
  expect(written()).toEqual({ ...kept, contains: ["Hello"] });
  expect(session.lab.view().cases.cases[0].marks).toHaveLength(1);
  expect(tab.text("lab.lab.yaml")).toContain("# Mine");
  undoOffered();
  expect(session.lab.view().cases.cases[0].marks).toHaveLength(1);
  expect([session.offers.accept({ key: "matchesNone", value: "(" }, "x"), written()]).toEqual([false, kept]);
});

test.each([
  ["{ maxWords: 999 }", "It helps."],
  ["{ rubric: It is polite. }", "It is polite.\nIt helps."],
])("beside %s, a criterion is judged once, by the trial or else by the bench", async (checks, rubric) => {
  const { session, read, failing, judged, written } = await benched({ checks });
  const [before, check, steps] = [judged(), { key: "rubric", value: "It helps." }, []];
  const replies = read("refuses", { refusal: "" }).slice(4);
  const trial = await session.offers.try(check, "refuses", replies, undefined, (soFar) => steps.push(soFar.caught));
  expect([trial.differences, steps, judged() - before]).toEqual([[], [1, 1, 1, 1, 1, 1], 6]);
  session.offers.accept(check, "refuses");
  await until(() => expect(judged() - before).toBe(10));
  await session.job.ended();
  expect([written().rubric, await failing(), judged() - before]).toEqual([rubric, ["refusal"], 10]);
});

test("a judge can be stopped and goes on from there, waits for a bench, and says why it failed", async () => {
  let judge = judging;
  const { session, read, judged } = await benched({ judge: (request) => judge(request) });
  const ask = (value, ...more) => session.offers.try({ key: "rubric", value }, "x", read("x", {}), ...more);
  const stopping = new AbortController();
  await expect(ask("One", stopping, ({ others }) => others === 3 && stopping.abort())).rejects.toThrow(/abort/);
  expect(judged()).toBe(3);
  void session.startBench(true);
  const whileJudging = [];
  await ask("One", undefined, () => whileJudging.push(session.job.getState().progress));
  expect([judged(), new Set(whileJudging)]).toEqual([10, new Set([null])]);
  judge = () => says("Maybe");
  await expect(ask("Two")).rejects.toMatchObject({ problem: { code: "judge-failed" } });
});

test("the model is given its prompt, variables, history, earlier turns and tool results, but not its examples", async () => {
  const row = {
    input: "Order 11",
    size: 22,
    history: [
      { role: "user", content: "33" },
      { role: "assistant", content: "44" },
    ],
    turns: [{ input: "And 55?", expect: { noNewNumbers: true } }],
  };
  const replies = [calls("price", {}), says("11 22 33 44 55 66 77 88 99"), says("11 55 77 88 12")];
  const tab = await openTab(
    {
      "lab.lab.yaml": `version: 1\ncases: c.jsonl\nvariables: [size]\nchecks: { noNewNumbers: true }\nvariants: [{ name: a, prompt: p.txt, tools: t.yaml, examples: e.yaml }]\n`,
      "c.jsonl": JSON.stringify(row),
      "p.txt": "Size {{size}}, within 66 days.",
      "t.yaml": "- { name: price, result: '77' }",
      "e.yaml": "- { role: user, content: Order 88 }\n- { role: assistant, content: It costs 99 }",
    },
    { reply: () => replies.shift() },
  );
  await tab.session.startBench();
  const [{ checks }] = (await tab.standings()).a.results;
  expect(checks.map(({ actual }) => actual)).toEqual([["55", "88", "99"], ["12"]]);
});
