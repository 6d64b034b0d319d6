// Servers that enforce what each service's documentation, source and users' reports say that it enforces.
const refuse = (status, body) => ({ status, body: JSON.stringify(body) });
const callsIn = ({ messages }) => messages.flatMap((message) => message.tool_calls ?? []);
const stream = (...deltas) => ({
  raw: [...deltas.map((delta) => ({ delta })), { delta: {}, finish_reason: "stop" }]
    .map((choice) => `data: ${JSON.stringify({ choices: [choice] })}\n\n`)
    .join(""),
});
const add = (more) => ({ function: { name: "add", arguments: '{"a":1,"b":2}' }, ...more });
const SIGNED = { google: { thought_signature: "c2lnbmVk" } };
const THOUGHT = { type: "reasoning.text", index: 0 };

function openaiFault(body) {
  const schema = body.response_format?.json_schema;
  if ("max_tokens" in body)
    return "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.";
  if ((body.temperature ?? 1) !== 1)
    return `Unsupported value: 'temperature' does not support ${body.temperature} with this model. Only the default (1) value is supported.`;
  if ("top_p" in body) return "Unsupported parameter: 'top_p' is not supported with this model.";
  if (body.tools && body.reasoning_effort !== "none")
    return "Function tools with reasoning_effort are not supported for m in /v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'.";
  if (callsIn(body).some(({ id }) => id.length > 40))
    return "Invalid 'messages[2].tool_calls[0].id': string too long. Expected a string with maximum length 40.";
  if (schema?.strict && schema.schema.additionalProperties !== false)
    return "Invalid schema for response_format 'reply': In context=(), 'additionalProperties' is required to be supplied and to be false.";
  return null;
}

function mistralRefusal(body) {
  const extra = [
    ...["seed", "stream_options"].filter((key) => key in body).map((key) => ["body", key]),
    ...body.messages.flatMap((message, index) =>
      "reasoning_content" in message ? [["body", "messages", index, "assistant", "reasoning_content"]] : [],
    ),
  ];
  const detail = extra.map((loc) => ({
    type: "extra_forbidden",
    loc,
    msg: "Extra inputs are not permitted",
    input: body,
  }));
  if (detail.length > 0) return refuse(422, { object: "error", message: { detail } });
  if (body.temperature === 0 && body.top_p !== 1)
    return refuse(400, { message: "top_p must be 1 when using greedy sampling." });
  return badIdRefusal(body);
}

function badIdRefusal(body) {
  const bad = callsIn(body).find(({ id }) => !/^[a-zA-Z0-9]{9}$/.test(id));
  return (
    bad &&
    refuse(400, {
      object: "error",
      message: `Tool call id was ${bad.id} but must be a-z, A-Z, 0-9, with a length of 9.`,
    })
  );
}

function geminiRefusal(body) {
  const wrapped = (message) => refuse(400, [{ error: { code: 400, message, status: "INVALID_ARGUMENT" } }]);
  const isSigned = ({ extra_content: extra }) =>
    [SIGNED.google.thought_signature, "skip_thought_signature_validator"].includes(extra?.google.thought_signature);
  if ("seed" in body) return wrapped('Invalid JSON payload received. Unknown name "seed": Cannot find field.');
  return (
    !callsIn(body).every(isSigned) && wrapped("Function call is missing a thought_signature in functionCall parts.")
  );
}

function openRouterRefusal(body) {
  const relayed = (message) =>
    refuse(400, {
      error: {
        message: "Provider returned error",
        code: 400,
        metadata: { raw: JSON.stringify({ error: { message } }) },
      },
    });
  const own = body.messages.find(({ tool_calls: made }) => made?.[0].id === "toolu_1");
  if ("top_p" in body && "temperature" in body)
    return relayed("`temperature` and `top_p` cannot both be specified for this model.");
  const isWhole =
    JSON.stringify(own?.reasoning_details) === JSON.stringify([{ ...THOUGHT, text: "Let me add.", signature: "sig" }]);
  return own && !isWhole && relayed("messages.1.content.0: Invalid `signature` in `thinking` block");
}

/** `call` and `answer` are how each streams a call of add(1, 2), and the text "3". */
const PROVIDERS = {
  OpenAI: {
    model: { id: "m", owned_by: "system" },
    refusal: (body) => openaiFault(body) && refuse(400, { error: { message: openaiFault(body) } }),
    call: stream({ tool_calls: [add({ index: 0, id: "call_1" })] }),
  },
  Mistral: {
    model: { id: "m", owned_by: "mistralai" },
    refusal: mistralRefusal,
    call: stream({ tool_calls: [add({ index: 0, id: "abcDEF123" })] }),
    answer: stream({
      content: [
        { type: "thinking", thinking: [{ type: "text", text: "Hm." }] },
        { type: "text", text: "3" },
      ],
    }),
  },
  Gemini: {
    model: { id: "models/m", owned_by: "google" },
    refusal: geminiRefusal,
    call: stream({ tool_calls: [add({ id: "" })] }, { tool_calls: [{ extra_content: SIGNED }] }),
  },
  OpenRouter: {
    model: { id: "maker/m", canonical_slug: "maker/m" },
    refusal: openRouterRefusal,
    call: stream(
      ...["Let me ", "add."].map((text) => ({ reasoning: text, reasoning_details: [{ ...THOUGHT, text }] })),
      { reasoning_details: [{ ...THOUGHT, signature: "sig" }] },
      { tool_calls: [add({ index: 0, id: "toolu_1" })] },
    ),
  },
  vLLM: {
    model: { id: "m", owned_by: "vllm" },
    // With a Mistral tokenizer.
    refusal: badIdRefusal,
    call: stream({ tool_calls: [add({ index: 0, id: "abcDEF123" })] }),
  },
  "LM Studio": {
    model: { id: "m", owned_by: "organization_owner" },
    unknownRoute: { error: "Unexpected endpoint or method." },
    refusal: () => null,
    call: stream({ tool_calls: [add({ index: 0, id: "365174485" })] }),
  },
  DeepSeek: {
    model: { id: "m", owned_by: "deepseek" },
    refusal: ({ messages, response_format: format }) =>
      (format && refuse(400, { error: { message: "This response_format type is unavailable now" } })) ||
      (messages.some((message) => message.tool_calls && !message.reasoning_content) &&
        refuse(400, {
          error: { message: "The `reasoning_content` in the thinking mode must be passed back to the API." },
        })),
    call: stream({ reasoning_content: "Let me add." }, { tool_calls: [add({ index: 0, id: "call_0" })] }),
  },
};

/** Options for `startEngine`. */
export function provider(name) {
  const { model, refusal, call, answer = stream({ content: "3" }), unknownRoute } = PROVIDERS[name];
  const routes = Object.fromEntries(["/props", "/api/version", "/api/tags"].map((route) => [route, unknownRoute]));
  return {
    api: "openai",
    routes: { ...routes, "/v1/models": { data: [{ id: "text-embedding-small" }, model] } },
    reply: (body) => refusal(body) || (body.tools && body.messages.at(-1).role === "user" ? call : answer),
  };
}
