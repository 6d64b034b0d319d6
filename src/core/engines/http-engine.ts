import { fail, ProblemError, type Problem } from "../base/problem";
import { concede, conceded, lostSettings, type Refused } from "./concessions";
import type { Connection } from "./connection";
import { choicesIn, decider } from "./decide";
import { DIALECTS } from "./dialects";
import type { ChatReply, ChatRequest, ChatWatcher, Engine } from "./engine";
import { modelName, type EngineInfo, type ModelInfo, type Traits } from "./engine-info";
import { NO_INTROSPECTION, queryEngine, type Server } from "./introspection";
import { readLogprobs, withLogprobs } from "./logprobs";
import { streamChat } from "./stream";

function knownWarnings(
  request: ChatRequest,
  info: EngineInfo,
  { name, isCloud }: ModelInfo,
  traits: Traits,
): Problem[] {
  const { api, label: engine, contextSize } = info;
  const { takesGrammar, takesContextSize, takesThink } = DIALECTS[api];
  const ignored = (setting: string): Problem => ({ code: "setting-ignored", setting, engine });
  const hasTools = request.tools.length > 0;
  const level = request.think ? undefined : traits.thinking?.off;
  const warnings: (Problem | false | undefined)[] = [
    isCloud && { code: "leaves-machine", model: name },
    !takesGrammar && request.grammar !== null && ignored("grammar"),
    !takesContextSize && request.contextSize !== null && request.contextSize !== contextSize && ignored("contextSize"),
    !takesThink && request.think && ignored("think"),
    level !== undefined && level !== "none" && { code: "thinks-by-level", model: name, level },
    hasTools && traits.tools === "dropped" && { code: "template-drops-tools" },
    hasTools && traits.tools === "unread" && { code: "template-drops-calls", model: name },
  ];
  return warnings.filter((warning) => typeof warning === "object");
}

/** A reply repeats the model's path in each of its pieces. The folders are blotted out, as a key is. */
function withoutFolders(watcher: ChatWatcher, { id, name }: ModelInfo): ChatWatcher {
  if (id === name) return watcher;
  const blotted = (text: string) => text.replaceAll(JSON.stringify(id), () => JSON.stringify(`…/${name}`));
  return {
    ...watcher,
    onExchange: (exchange) => watcher.onExchange({ ...exchange, response: blotted(exchange.response) }),
  };
}

const isComplaint = (error: unknown): error is ProblemError & { problem: Problem<"http-error"> } =>
  error instanceof ProblemError && error.problem.code === "http-error" && [400, 422].includes(error.problem.status);

/** A server's way to one of its models. */
export function httpEngine(connection: Connection, info: EngineInfo, model: ModelInfo): Engine {
  const { api, label } = info;
  const dialect = DIALECTS[api];
  const url = dialect.chatUrl(connection.address);
  const memoryKey = `${url} ${label} ${model.id}`;
  const refused: Refused = connection.refused.get(memoryKey) ?? new Map();
  connection.refused.set(memoryKey, refused);
  let asked: Traits | undefined;
  let { converter } = info;
  const traits = () => ({ ...model.traits, ...asked });
  // A server with one model ignores the name, so its requests can be shown without the user's folders.
  const sentAs = info.singleModel ? model.name : model.id;
  const wanted = (request: ChatRequest) => dialect.body({ ...request, model: sentAs }, traits(), info);
  const body = (request: ChatRequest) => conceded(wanted(request), refused);
  const ask: Server["ask"] = (route, sent, signal) => queryEngine(connection, api, route, sent, signal);
  const {
    traits: askTraits,
    converter: askConverter,
    ...queries
  } = dialect.queries?.({ info, model: model.id, ask, bodyOf: body }) ?? {};
  const decide = decider();
  let [canDecide, hasDecided] = [dialect.continuesUnderSchema, false];

  function whyWhole({ schema, think }: ChatRequest): Problem[] {
    if (!schema || !choicesIn(schema) || think) return [{ code: "nothing-to-decide" }];
    return canDecide ? [] : [{ code: "whole-replies", engine: label }];
  }

  async function write(request: ChatRequest, watcher: ChatWatcher): Promise<ChatReply> {
    const isConstrained = request.schema !== null || request.grammar !== null;
    for (;;) {
      const sent = { api, url, model: request.model, body: body(request), reader: dialect.reader, isConstrained };
      try {
        const { model: answering, ...reply } = await streamChat(connection, sent, withoutFolders(watcher, model));
        // Restarted with another model, such a server answers all the same.
        const isOther =
          info.singleModel && answering !== undefined && ![model.id, model.name, ...model.aliases].includes(answering);
        return isOther ? fail({ code: "model-changed", model: model.name, now: modelName(answering) }) : reply;
      } catch (error) {
        if (!isComplaint(error) || !concede(sent.body, error.problem.detail, refused)) throw error;
        watcher.onRetry({ waitMs: 0, problem: error.problem });
      }
    }
  }

  return {
    api,
    label,
    slots: info.slots,
    ...NO_INTROSPECTION,
    ...queries,
    choices: async (request, signal) => readLogprobs(await ask(url, withLogprobs(body(request)), signal)),
    body,
    prepare: async (signal) => void (asked ??= await askTraits?.(signal)),
    converter: async (signal) => (converter ??= (await askConverter?.(signal)) ?? "tolerant"),
    warnings: (request) => [
      ...knownWarnings(request, info, model, traits()),
      ...(refused.size > 0 ? lostSettings(wanted(request), refused, label) : []),
      ...(request.decide ? whyWhole(request) : []),
    ],
    async chat(request, watcher) {
      if (!request.decide || whyWhole(request).length > 0) return write(request, watcher);
      const unseen = { ...watcher, onDelta: () => undefined };
      const decided = await decide(request, (part) => write(part, unseen)).catch((error: unknown) =>
        isComplaint(error) ? null : Promise.reject(error),
      );
      if (decided) watcher.onDelta({ part: "content", text: decided.content });
      // Once it has worked, a failure is that one reply's.
      canDecide = hasDecided ||= decided !== null;
      return decided ?? write(request, watcher);
    },
  };
}
