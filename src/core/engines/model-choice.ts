import { fail } from "../base/problem";
import { hash } from "../base/text";
import type { Connection } from "./connection";
import { DIALECTS } from "./dialects";
import type { Target } from "./engine";
import { modelNamed, type EngineInfo, type ModelInfo } from "./engine-info";
import { httpEngine } from "./http-engine";

export const listedModel = ({ api, models }: EngineInfo, wanted: string): ModelInfo | undefined =>
  models.find(({ name, id }) => name === wanted || id === wanted) ??
  models.find(({ name, aliases }) => aliases.includes(wanted) || name === wanted + (DIALECTS[api].defaultTag ?? ""));

/** A cloud model runs only when it is asked for by name. */
export const defaultModel = ({ models }: EngineInfo): ModelInfo | undefined => models.find(({ isCloud }) => !isCloud);

/** The model that will really answer when `wanted` is asked for. */
export function chooseModel(info: EngineInfo, wanted: string | null): ModelInfo {
  const { api, models, singleModel } = info;
  const known = models.map(({ name }) => name);
  if (wanted === null)
    return (
      defaultModel(info) ?? fail(known.length > 0 ? { code: "only-cloud-models", known } : { code: "no-models", api })
    );
  const { servesUnlisted } = DIALECTS[api];
  const mayBeUnlisted = servesUnlisted === "always" || (servesUnlisted === "if-none-listed" && models.length === 0);
  return (
    (singleModel ? models[0] : listedModel(info, wanted)) ??
    (mayBeUnlisted ? modelNamed(wanted) : fail({ code: "unknown-model", model: wanted, api, known }))
  );
}

export function targetOf(connection: Connection, info: EngineInfo, wanted: string | null): Target {
  const model = chooseModel(info, wanted);
  const engine = httpEngine(connection, info, model);
  const target = {
    engine,
    model: model.name,
    address: connection.address.openai,
    setup: hash(`${model.id} ${model.setup}`),
    mayCost: connection.key !== "" || model.isCloud,
  };
  if (wanted === null || model.id === wanted || listedModel(info, wanted)) return target;
  const ignored = { code: "setting-ignored", setting: "model", engine: info.label } as const;
  return { ...target, engine: { ...engine, warnings: (request) => [ignored, ...engine.warnings(request)] } };
}
