// A lab's log, which stands beside its variants in Replies as one more of them.
import { memo } from "../base/memo";
import { freeName, hash } from "../base/text";
import type { VariantOnModel } from "../bench/plan";
import { targetWithoutEngine } from "../engines/no-engine";
import type { Manifest } from "../lab/manifest";
import type { VariantView } from "../lab/read-lab";
import { plainVariant, variantHash } from "../lab/variant";

export type Logged = VariantOnModel & { view: VariantView };

/** Another text is another version of it. */
export const loggedIn = memo((manifest: Manifest, text: string, wanted: string): Logged => {
  const name = freeName(wanted, (taken) => manifest.variants.some((spec) => spec.name === taken));
  const variant = plainVariant(name, { prompt: `log ${hash(text)}` });
  const spec = { ...manifest.variants[0]!, name, files: {}, servers: [], skills: null, settings: variant.settings };
  const nothing = {
    schemas: [],
    provided: [],
    describeKeys: new Map(),
    unlisted: [],
    announcesTools: false,
    warnings: [],
  };
  const view = { spec, index: -1, read: { ...nothing, variant, hash: variantHash(variant) } };
  return { variant, target: targetWithoutEngine("log"), view };
});
