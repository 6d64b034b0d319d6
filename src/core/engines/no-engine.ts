import { fail } from "../base/problem";
import type { Target } from "./engine";
import { NO_INTROSPECTION } from "./introspection";

/** For runs that our loop does not make, such as a program's or a log's. */
export const targetWithoutEngine = (label: string): Target => ({
  model: "?",
  address: "",
  setup: label,
  mayCost: false,
  engine: {
    ...NO_INTROSPECTION,
    api: "openai",
    label,
    slots: null,
    body: () => ({}),
    warnings: () => [],
    chat: async () => fail({ code: "no-engine" }),
  },
});
