import fc from "fast-check";
import { createElement as h } from "react";
import { prerender } from "react-dom/static";
import { expect, test } from "vitest";
import { calls, says } from "../support/mock-engine.js";
import { openTab } from "../support/session.js";
import { RunSteps } from "../../src/app/parts/lane/RunSteps";
import { SessionContext } from "../../src/app/parts/session";
import { messagesOf } from "../../src/core/run/conversation";
import { eventsOf } from "../../src/core/run/events";
import { continued } from "../../src/core/run/fork";
import { WordsContext } from "../../src/display/words";
import { words } from "../../src/messages/english";

const labWith = (settings) => ({
  "lab.lab.yaml": `version: 1\nvariants: [{ name: a, tools: t.yaml, maxSteps: 2, ${settings} }]\n`,
  "t.yaml": "- { name: look, result: seen }\n- { name: ask }\n",
  "s.json": '{ "type": "object" }',
});

/** The user stops the run during a reply that never ends, and when `ask` waits for its result. */
const REPLIES = {
  answer: says("Done."),
  call: calls("look", {}),
  unknown: calls("ghost", {}),
  tooLong: says("On and", { finish: "length" }),
  tooLongCall: calls("look", '{"a', { finish: "length" }),
  dropped: says("Half", { cut: true }),
  refused: { status: 400, body: "no" },
  overflow: {
    status: 400,
    body: '{"error":{"type":"exceed_context_size_error","message":"exceeds the context size"}}',
  },
  endless: says("For ever", { until: new Promise(() => {}) }),
  held: calls("ask", {}),
  secondHeld: { calls: [...calls("look", {}).calls, ...calls("ask", {}).calls] },
};

/** The roles of the messages that the stage draws as being in the list. */
async function listed({ session, stageRuns }) {
  const steps = stageRuns().map((run) => h(RunSteps, { key: run.id, run, events: run.events }));
  const page = h(WordsContext, { value: words }, h(SessionContext, { value: session }, steps));
  // It waits for the parts that load late, and keeps them in their places.
  const { prelude } = await prerender(page, { progressiveChunkSize: Infinity });
  const markup = await new Response(prelude).text();
  return [...markup.matchAll(/<li class="step (system|user|assistant|tool)"/g)].map(([, role]) => role);
}

test.each(["repairs: 0", "schema: s.json, constrain: true, repairs: 1"])(
  "however a run ends, the stage's list is the one that is sent next (%s)",
  async (settings) => {
    const tab = await openTab(labWith(settings));
    const { runs } = tab.session;
    runs.setInput("Go.");
    runs.subscribe(({ stageRuns }) => stageRuns.at(-1)?.pause && stageRuns.at(-1).stop());
    runs.streamed.subscribe((all) => [...all.values()][0]?.content === "For ever" && runs.stop());
    const endings = new Set();

    async function converse(script) {
      tab.engine.reply = () => REPLIES[script.shift() ?? "answer"];
      await runs.start();
      do {
        const [shown, last, sent] = [await listed(tab), tab.stageRuns().at(-1), tab.engine.requests.length];
        endings.add(eventsOf(last.events, "ended")[0].reason);
        await runs.fork(last, continued(last.events.flatMap(messagesOf), "More."), true);
        expect(tab.engine.requests[sent].body.messages.map(({ role }) => role)).toEqual([...shown, "user"]);
      } while (script.length > 0);
    }
    const scripts = fc.array(fc.constantFrom(...Object.keys(REPLIES)), { minLength: 1, maxLength: 5 });
    const examples = [["call", "call"], ...Object.keys(REPLIES).map((name) => [name])].map((script) => [script]);
    await fc.assert(
      fc.asyncProperty(scripts, (script) => converse([...script])),
      { seed: 1, numRuns: 30, examples },
    );
    expect(endings).toEqual(new Set(["answered", "stopped", "error", "step-limit", "context-overflow"]));
  },
);
