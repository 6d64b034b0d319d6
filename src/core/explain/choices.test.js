import { expect, test } from "vitest";
import { engineForTest, never, targetAt, TRIAGE, variant } from "../../../tests/support/core.js";
import { chatRequest } from "../run/request";
import { choicesFor, continuedFrom, enumOdds } from "./choices";

/** The token that was written comes first. */
const token = (...pairs) => {
  const all = pairs.map(([text, p]) => ({ text, p }));
  return { ...all[0], top: all.toSorted((a, b) => b.p - a.p) };
};
const onWire = ({ text, p, top = [], bytes }) => ({
  token: text,
  logprob: Math.log(p),
  bytes,
  top_logprobs: top.map(onWire),
});
const HELD = variant({ schema: TRIAGE, settings: { constrain: true, temperature: 0.8 } });

async function asking(api, tokens) {
  const bodies = [];
  const logprobs = tokens.map(onWire);
  const answer = (wrapped) => (body) => (bodies.push(body), wrapped);
  const routes = {
    "/api/chat": answer({ logprobs }),
    "/v1/chat/completions": answer({ choices: [{ logprobs: { content: logprobs } }] }),
  };
  return { bodies, target: await targetAt((await engineForTest({ api, routes })).url) };
}

test.each(["llama", "ollama", "openai"])(
  "on %s, a token is overruled only under a constraint, and if another was likelier",
  async (api) => {
    const { target, bodies } = await asking(api, [token(["{", 0.01], ["Sure", 0.9]), token(['"', 0.5], ["'", 0.5])]);
    const wanted = async (subject) =>
      (await choicesFor(target, chatRequest(subject, "scripted", [], "step"), 2, never)).map(
        (each) => each.wanted?.text,
      );
    expect([await wanted(HELD), await wanted(variant())]).toEqual([
      ["Sure", undefined],
      [undefined, undefined],
    ]);
    expect({ ...bodies[0], ...bodies[0].options }).toMatchObject({ stream: false, logprobs: true, temperature: 0 });
  },
);

test("a character of several tokens is whole, and an engine that lists none gives null", async () => {
  const halves = [
    [0xf0, 0x9f],
    [0xa6, 0xa9],
  ].map((bytes) => ({ text: "\ufffd", p: 1, bytes }));
  const choices = async (tokens) =>
    choicesFor((await asking("llama", tokens)).target, chatRequest(HELD, "scripted", [], "step"), null, never);
  expect([(await choices(halves)).map(({ text }) => text), await choices([])]).toEqual([["", "🦩"], null]);
});

test("going on from a token sends the reply up to it, without the constraint", async () => {
  const { target, bodies } = await asking("llama", [token(["!", 1])]);
  const tokens = [token(["Oh", 1]), token(["{", 0.01], [" sure", 0.9]), token(["}", 1])];
  const branch = await continuedFrom(
    target,
    chatRequest(HELD, "scripted", [], "step"),
    tokens,
    1,
    tokens[1].top[0],
    never,
  );
  expect(branch).toMatchObject([{ text: "Oh" }, { text: " sure", isPicked: true }, { text: "!" }]);
  expect([bodies[0].messages, bodies[0].response_format]).toEqual([
    [{ role: "assistant", content: "Oh sure" }],
    undefined,
  ]);
});

test("an enum's values get the chances of the tokens that begin them, unless they share one", () => {
  const odds = (values, ...tokens) =>
    enumOdds([token(['{"kind":', 1]), ...tokens], { properties: { kind: { enum: values } } });
  expect(
    odds(
      ["outage", "access", "other"],
      token(['"out', 0.5], ['"outage"', 0.125], ['"acc', 0.25], ["acc", 0.0625], ['"o', 0.01]),
      token(['age"}', 1]),
    ),
  ).toEqual([
    {
      path: "kind",
      values: [
        { value: "outage", p: 0.625, isWritten: true },
        { value: "access", p: 0.25, isWritten: false },
        { value: "other", p: null, isWritten: false },
      ],
      least: 0.01,
      alike: [],
    },
  ]);
  expect(odds(["very_high", "very_low"], token(['"', 1]), token(["very", 0.9]), token(['_low"}', 1]))).toMatchObject([
    { alike: ["very_high", "very_low"] },
  ]);
});
