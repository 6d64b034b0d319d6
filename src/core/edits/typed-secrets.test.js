import { expect, test } from "vitest";
import { filesOf } from "../../../tests/support/core.js";
import { manifestOf } from "../lab/lab-files";
import { withoutTypedSecrets } from "./typed-secrets";

const labWith = (servers) => ({
  manifest: "x.lab.yaml",
  files: filesOf({ "x.lab.yaml": `version: 1 # Mine.\nmcpServers:\n${servers}\nvariants: [{ name: a }]\n` }),
});

test("a key that is typed into a manifest becomes a variable, and nothing else changes", () => {
  const lab = withoutTypedSecrets(
    labWith(`  web: { url: "https://a.example/mcp", headers: { Authorization: Bearer hush-one } }
  own: { command: node, args: [s.mjs, --api-key, hush-two], cwd: srv, env: { PORT: 80, TOKEN: "\${TOKEN:-hush-three}" } }`),
  );
  expect(lab.files.get("x.lab.yaml")).toMatch(/^version: 1 # Mine\.(?![^]*hush)/);
  expect(manifestOf(lab).servers).toMatchObject({
    web: { url: "https://a.example/mcp", headers: { Authorization: "Bearer ${WEB_TOKEN}" } },
    own: { args: ["s.mjs", "--api-key", "${API_KEY}"], cwd: "srv", env: { PORT: "80", TOKEN: "${TOKEN}" } },
  });
});

test("a lab that has no typed key, or cannot be read, stays as it is", () => {
  for (const lab of [labWith('  own: { command: node, env: { API_KEY: "${API_KEY}", PORT: 80 } }'), labWith("[")])
    expect(withoutTypedSecrets(lab)).toBe(lab);
});
