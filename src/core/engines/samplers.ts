// A model's file and a server's flags may turn on samplers of their own, which act unless the request turns them off.

export const NO_PENALTIES = { presence_penalty: 0, frequency_penalty: 0 };

/** Both local engines know these. */
export const NO_SAMPLERS = { top_k: 0, min_p: 0, repeat_penalty: 1, ...NO_PENALTIES };

/** Naming the chain leaves out every other sampler, those still to come too. Mirostat would replace the chain. */
export const TEMPERATURE_ONLY = { samplers: ["temperature"], mirostat: 0, dynatemp_range: 0 };
