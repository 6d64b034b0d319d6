/** The headers that give WebAssembly its threads. `require-corp` would also block the probe that tells "down" from "CORS". */
export const ISOLATION = {
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-embedder-policy": "credentialless",
};
