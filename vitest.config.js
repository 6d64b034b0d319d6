import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

// Many tests wait for a command or a server, so no core is kept spare.
export default defineConfig({
  test: { include: ["{src,tests}/**/*.test.js"], testTimeout: 30_000, maxWorkers: availableParallelism() },
});
