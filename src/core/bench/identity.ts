// What makes two runs the same: what was sent, and what answered.
import { memo } from "../base/memo";
import { hash } from "../base/text";
import { alsoSent, looksOf, onlyFirstCall, type Case } from "../cases/task";
import type { Target } from "../engines/engine";
import { requestsHash, variantHash, type Variant } from "../lab/variant";

/** What answered. */
export interface ModelIdentity {
  engine: string;
  address: string;
  model: string;
  setup: string;
}

/** One version of a variant, on one model. */
export interface Origin extends ModelIdentity {
  variantHash: string;
}

export interface RunIdentity {
  /** The runs of one origin that were allowed the same tools. */
  series: string;
  inputHash: string;
  case: string;
  repeat: number;
}

export const identityOf = ({ engine, address, model, setup }: Target): ModelIdentity => ({
  engine: engine.label,
  address,
  model,
  setup,
});

export const originOf = ({ variant, target }: { variant: Variant; target: Target }): Origin => ({
  variantHash: variantHash(variant),
  ...identityOf(target),
});

export const sendsOf = (variant: Variant, { address, model }: Pick<ModelIdentity, "address" | "model">): string =>
  `${requestsHash(variant)} ${hash(`${address} ${model}`)}`;

/** With no engine to ask, `now` has only the variant, and a result is taken for the current model's. */
export const sameOrigin = (stored: Origin, now: Partial<Origin>): boolean =>
  stored.variantHash === now.variantHash &&
  (["engine", "address", "model", "setup"] as const).every((part) => stored[part] === (now[part] ?? stored[part]));

export const seriesOf = (origin: Origin, allowedTools: readonly string[]): string =>
  hash(JSON.stringify([origin, allowedTools]));

/** What a case sends, and what it looks at afterwards. A run with this hash is enough to score it, whatever it expects now. */
export const inputHashOf = memo((each: Case): string =>
  hash(JSON.stringify([each.input, each.history, onlyFirstCall(each), ...alsoSent(each), ...looksOf(each)])),
);

/** Where a store keeps the run. Nothing is ever read out of a key. */
export const runKeyOf = ({ series, inputHash, case: id, repeat }: RunIdentity): string =>
  `${series}-${inputHash}-${repeat}-${id}`;
