// A learner's tool loop, with the mistakes that can be planted in it, and a model for it to talk to.
import { calls, lastMessage, says } from "./mock-engine.js";

export const WEATHER = {
  type: "function",
  function: {
    name: "weather",
    description: "Gives the weather in a city.",
    parameters: { type: "object", properties: { city: { type: "string" } }, required: ["city"] },
  },
};

/** Asks for the weather of the question's last word, and then answers with the result. */
export function forecaster(body) {
  const { role, content } = body.messages.at(-1);
  if (role === "tool" && content !== "again") return says(`It is ${content}.`);
  if (!body.tools || content.startsWith("Result")) return says("I cannot tell.");
  const question = body.messages.findLast((message) => message.role === "user")?.content ?? lastMessage(body);
  return calls("weather", { city: question.split(" ").at(-1) });
}

/** `ask(body)` gives the model's message. It uses nothing outside itself, so that a test can write it into a file. */
export async function loop(ask, tools, input, mistake) {
  const messages = [
    { role: "system", content: "You tell the weather." },
    { role: "user", content: input },
  ];
  for (let step = 1; step <= 22; step++) {
    if (mistake === "prompt-changed") messages[0] = { role: "system", content: `You tell the weather. Step ${step}.` };
    const sent = mistake === "history-dropped" ? messages.slice(-2) : [...messages];
    const offered = mistake === "tools-dropped" && step > 1 ? {} : { tools };
    const reply = await ask({ model: "scripted", messages: sent, ...offered });
    if (mistake !== "reply-not-sent-back") messages.push(reply);
    if (!reply.tool_calls) return reply.content;
    for (const { id, function: call } of reply.tool_calls) {
      const sky = `sunny in ${JSON.parse(call.arguments).city}`;
      const content = { "result-too-long": "sun, ".repeat(3000), "endless-loop": "again" }[mistake] ?? sky;
      const callId = mistake === "wrong-call-id" ? call.name : id;
      messages.push(
        mistake === "call-unanswered"
          ? { role: "user", content: `Result: ${content}` }
          : { role: "tool", tool_call_id: callId, content },
      );
    }
  }
  return "";
}

export const MISTAKES = [
  "call-unanswered",
  "wrong-call-id",
  "reply-not-sent-back",
  "history-dropped",
  "tools-dropped",
  "prompt-changed",
  "result-too-long",
  "endless-loop",
];

export const askerAt = (base) => async (body) => {
  const response = await fetch(`${base}/chat/completions`, { method: "POST", body: JSON.stringify(body) });
  if (!response.ok) throw new Error(await response.text());
  return (await response.json()).choices[0].message;
};

/** The loop as a command. It calls `base`, or else the address in its variable. */
export const loopProgram = ({ mistake, base } = {}) => `
const ask = (${String(askerAt)})(${JSON.stringify(base)} ?? process.env.OPENAI_BASE_URL);
console.log(await (${String(loop)})(ask, [${JSON.stringify(WEATHER)}], process.argv[2], ${JSON.stringify(mistake)}));`;

/** The lines of a log of the loop, with no engine. `idOf` names each call. */
export async function logOf(input, mistake, idOf = (step) => `${input}-${step}`) {
  const lines = [];
  async function ask(request) {
    const { content = null, calls: made } = forecaster(request);
    const toolCalls = made?.map(([name, args]) => ({
      id: idOf(lines.length),
      type: "function",
      function: { name, arguments: JSON.stringify(args) },
    }));
    const message = { role: "assistant", content, tool_calls: toolCalls };
    lines.push({ request, response: { choices: [{ message }] } });
    return message;
  }
  await loop(ask, [WEATHER], input, mistake);
  return lines;
}
