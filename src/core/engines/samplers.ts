// A model's file and a server's flags may turn on samplers of their own, which act unless the request turns them off.
import { asList, own, type Json } from "../base/json";

export const NO_PENALTIES = { presence_penalty: 0, frequency_penalty: 0 };

/** Both local engines know these. */
export const NO_SAMPLERS = { top_k: 0, min_p: 0, repeat_penalty: 1, ...NO_PENALTIES };

/** Naming the chain leaves out every other sampler, those still to come too. Mirostat would replace the chain. */
export const TEMPERATURE_ONLY = { samplers: ["temperature"], mirostat: 0, dynatemp_range: 0 };

const WHEN_OFF = {
  ...NO_PENALTIES,
  xtc_probability: 0,
  dry_multiplier: 0,
  typical_p: 1,
  top_n_sigma: -1,
  mirostat: 0,
  dynatemp_range: 0,
};

/** Whether a llama-server's defaults turn on one of the samplers that are usually off. */
export function hasOwnSamplers(defaults: Json | undefined): boolean {
  const chain = asList(own(defaults, "samplers"));
  if (chain.length > 0 && !chain.includes("temperature")) return true;
  return Object.entries(WHEN_OFF).some(([name, off]) => (own(defaults, name) ?? off) !== off);
}
