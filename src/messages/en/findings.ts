import type { SchemaError } from "../../core/base/schema-error";
import type { FindingWords } from "../format/wording";
import { schemaError } from "./schema-error";

const first = (errors: readonly SchemaError[]) => errors.slice(0, 1).map(schemaError).join();
const all = (errors: readonly SchemaError[]) => errors.slice(0, 5).map(schemaError).join("; ");
const list = (names: readonly string[]) => names.join(", ") || "none";
const lastLines = (lines: string) => lines && ` Its last lines:\n${lines}`;
const UNENFORCED =
  "The engine was asked to enforce the schema, and did not. Say the format in the prompt, allow a repair, or use another engine.";

export const findings: FindingWords = {
  "call-as-text": () => ({
    short: "call written as text",
    what: "The call was written as text, so nothing ran.",
    next: "The cause is the chat template, the description or the model.",
  }),
  "engine-rejected-call": ({ detail }) => ({
    short: "call that the engine could not read",
    what: `The engine could not parse the model's call, so nothing ran (${detail}).`,
    next: "Use fewer, flatter parameters, show an example call, or check that the chat template suits the model.",
  }),
  "arguments-not-json": ({ tool }) => ({
    short: "arguments are not JSON",
    what: `The arguments for ${tool} are not valid JSON, so it did not run.`,
    next: "Use fewer, flatter parameters, or show an example call in the description.",
  }),
  "arguments-invalid": ({ tool, errors }) => ({
    short: first(errors),
    what: `The arguments for ${tool} break its schema, so it did not run: ${all(errors)}.`,
    next: "Say in each parameter's description what it takes, with an example.",
  }),
  "invented-parameter": ({ tool, names, known }) => ({
    short: `invented parameter ${list(names)}`,
    what: `The model invented ${list(names)} for ${tool}, so it did not run. Its parameters are: ${list(known)}.`,
    next: "Name the parameters in the description, or add the one that the model wants.",
  }),
  "unknown-tool": ({ tool, known }) => ({
    short: `unknown tool ${tool}`,
    what: `The model called ${tool}, which does not exist. It was offered: ${list(known)}.`,
    next: "Check that the prompt names no other tool, and say what to do when none fits.",
  }),
  "fenced-json": ({ unenforced }) => ({
    short: "code fence around the JSON",
    what: "The JSON is inside a code fence, which a program cannot parse.",
    next: unenforced ? UNENFORCED : "Ask for no code fence, show an example reply, or enforce the schema.",
  }),
  "text-around-json": ({ unenforced }) => ({
    short: "text around the JSON",
    what: "There is text before or after the JSON, so a program cannot parse the reply.",
    next: unenforced ? UNENFORCED : "Ask for one JSON object and nothing else, or enforce the schema.",
  }),
  "not-json": ({ depth, unenforced }) => ({
    short: depth ? "JSON nested too deep" : "not JSON",
    what: depth
      ? `The reply is nested more than ${depth} deep, which is the limit for JSON.`
      : "The reply is not JSON.",
    next: unenforced
      ? UNENFORCED
      : "The model only knows what the prompt says: describe the format there, or enforce the schema.",
  }),
  "schema-violation": ({ errors, unenforced }) => ({
    short: first(errors),
    what: `The JSON breaks the schema: ${all(errors)}.`,
    next: unenforced ? UNENFORCED : "State that rule in the prompt, allow a repair, or enforce the schema.",
  }),
  "schema-echoed": () => ({
    short: "schema copied, not filled in",
    what: "The model copied the schema instead of filling it in.",
    next: "Small models follow an example reply better than a schema.",
  }),
  truncated: ({ inReasoning }) => ({
    short: "cut off",
    what: inReasoning
      ? "The model ran out of tokens while it was still reasoning."
      : "The reply was cut off by the token limit or the end of the context.",
    next: inReasoning
      ? "Raise the token limit, or turn thinking off."
      : "Ask for a shorter reply, or raise the token limit or the context size.",
  }),
  "empty-reply": ({ inReasoning, ofProgram }) => ({
    short: "empty reply",
    what: ofProgram
      ? "The program gave no reply."
      : inReasoning
        ? "The model reasoned, then gave no reply and no call."
        : "The model gave no reply and no call.",
    next: ofProgram
      ? "It must print its reply on standard output, or a function must return it."
      : inReasoning
        ? "Its answer may be inside the reasoning; try with thinking off."
        : "Look at the raw response, and check that the chat template suits the model.",
  }),
  "leaked-thinking": () => ({
    short: "reasoning in the reply",
    what: "The model's reasoning is in the reply, because the engine did not separate it.",
    next: "Turn thinking off, or use a chat template that knows this model's reasoning tags.",
  }),
  "context-overflow": ({ detail }) => ({
    short: "context overflow",
    what: `The request does not fit the model's context (${detail}).`,
    next: "Shorten the prompt, the tools or the history, or raise the context size.",
  }),
  "repeated-call": ({ tool }) => ({
    short: "repeated call",
    what: `The model called ${tool} again with the same arguments.`,
    next: "Make the result say plainly what was found, and tell the model when to answer.",
  }),
  "step-limit": ({ limit }) => ({
    short: "step cap reached",
    what: `The model still asked for tools at step ${limit}, the cap, so those calls did not run.`,
    next: "Tell it when to stop, or raise the cap if the task needs more steps.",
  }),
  "call-unanswered": ({ tool }) => ({
    short: "call left with no result",
    what: `The model asked for ${tool}, and the program sent no result for that call.`,
    next: "For each call, add a message with the role `tool`, the call's `tool_call_id` and the result. Then send the list again.",
  }),
  "wrong-call-id": ({ id, expected }) => ({
    short: "result with the wrong id",
    what: `A result has ${id === "" ? "no id" : `the id "${id}"`}, where its call has "${expected}".`,
    next: "Give the result the role `tool`, and copy the call's `id` into its `tool_call_id`. It is new at each call, and is not the tool's name.",
  }),
  "result-misplaced": () => ({
    short: "result in the wrong place",
    what: "Each call has its result in the list, but not straight after the message that makes the call.",
    next: "Add the model's message once, and then a result for each of its calls.",
  }),
  "result-not-text": ({ isEmpty }) => ({
    short: "result that is not text",
    what: isEmpty ? "A result has no content, so the model can only make one up." : "A result's content is not text.",
    next: isEmpty
      ? "Check that the tool's function returns its result."
      : "Make it text first, as in `json.dumps(result)`.",
  }),
  "reply-not-sent-back": () => ({
    short: "model's message not sent back",
    what: "The program did not send back the model's own message, so the model cannot know what it said or asked for.",
    next: "Add the model's whole message to the list, with its `tool_calls`, before the results or the next question.",
  }),
  "history-dropped": () => ({
    short: "history dropped",
    what: "The program left out earlier messages, and the model remembers nothing between calls.",
    next: "Make the list once, before the loop. Only add to it, and send all of it each time.",
  }),
  "tools-dropped": () => ({
    short: "tools gone on a later call",
    what: "The program sent a result without the list of tools, so the model can call nothing more.",
    next: "Pass `tools` in every call of the loop.",
  }),
  "prompt-changed": ({ before, now }) => ({
    short: "system prompt changes",
    what: `The system prompt changed between two calls, from "${before}" to "${now}". The engine's cache is lost from there on, so it reads everything again.`,
    next: "Keep the system prompt the same. Put what changes, such as the time, in the last message or in a tool.",
  }),
  "result-too-long": ({ tool, tokens, contextSize }) => ({
    short: "result fills the context",
    what: `A result${tool && ` of ${tool}`} takes about ${tokens} tokens, ${contextSize === null ? "which can fill a small model's context" : `in a context of ${contextSize}`}.`,
    next: "Have the tool give only what is needed. Cut a long result, and say in it that it was cut.",
  }),
  "endless-loop": ({ steps }) => ({
    short: `still going after ${steps} steps`,
    what: `The loop was still going after ${steps} steps.`,
    next: "Stop when a reply has no `tool_calls`, and give the loop a cap, as in `for step in range(10)`.",
  }),
  "program-crashed": ({ status, lines }) => ({
    short: "program crashed",
    what: `The program ${status === null ? "failed" : `ended with the status ${status}`}.${lastLines(lines)}`,
    next:
      status === null
        ? "Call it by hand with this input, to see the whole error."
        : "It gets the input as an argument, and cannot read the keyboard. Run it that way by hand, to see the whole error.",
  }),
  "program-hung": ({ seconds, calls, isWaiting, lines }) => ({
    short: "program did not end",
    what: `The program was stopped after ${calls ? `${calls} calls to the model` : `${seconds} s ${isWaiting ? "of one reply, which the model was still writing" : "with no call to the model and no reply"}`}.${lastLines(lines)}`,
    next: calls
      ? "Give its loop a cap."
      : `${isWaiting ? "Give the call a `max_tokens`" : "See what it waits for"}. If it is only slow, raise the timeout.`,
  }),
  "program-flooded": ({ megabytes, lines }) => ({
    short: "program wrote too much",
    what: `The program was stopped after it wrote ${megabytes} MB.${lastLines(lines)}`,
    next: "Have it print only its reply.",
  }),
};
