import "./support/browser-globals.js";
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { EXAMPLES, parseRecording, playExample, replayTarget } from "../scripts/examples.js";
import { EDITOR_VIEWS, PARTS, RESULTS_TABS } from "../src/app/state/preferences";
import { FRENCH_LAB, LESSON_ORDER, STARTER_NAMES } from "../src/app/state/shipped";
import { referencedFiles } from "../src/core/lab/discover";
import { parseManifest } from "../src/core/lab/manifest";
import { folderSource } from "../src/node/folder";
import { etabli } from "./support/command.js";
import RECORDED_MODELS from "../src/app/state/recorded-models.json";

test("every lab in bench/ is offered in the page", () =>
  expect(new Set([...LESSON_ORDER, FRENCH_LAB])).toEqual(new Set(EXAMPLES)));

describe.each(EXAMPLES)("the shipped lab %s", { timeout: 120_000 }, (name) => {
  const file = `public/recordings/${name}.json`;
  const { files } = referencedFiles(folderSource(`bench/${name}`), `${name}.lab.yaml`);
  const manifest = parseManifest("", files.get(`${name}.lab.yaml`));
  const guides = ["guide.md", "guide.fr.md"].map((path) => files.get(path));

  test("has a recording of every request that it makes, and of no other (else: npm run record)", async () => {
    const recording = parseRecording(file, readFileSync(file, "utf8"));
    const { exchanges, problems } = await playExample(name, (variants) =>
      variants.map((variant) => ({ variant, target: replayTarget(recording, variant.settings, variant.name) })),
    );
    expect(problems).toEqual([]);
    expect(new Set(exchanges.map(({ request }) => JSON.stringify(request))).size).toBe(recording.answers.size);
    expect([manifest.example, RECORDED_MODELS[name]]).toEqual([name, recording.sources[0].model]);
  });

  test("has guides whose links all lead somewhere", () => {
    const known = {
      view: EDITOR_VIEWS,
      part: PARTS,
      tab: RESULTS_TABS,
      file: [...files.keys()],
      variant: manifest.variants.map((spec) => spec.name),
    };
    const [english, french] = guides.map((text) => [...text.matchAll(/\]\(#(.*?)\)/g)].map(([, link]) => link));
    expect(french).toEqual(english);
    expect(english.length).toBeGreaterThan(2);
    for (const [key, value] of english.flatMap((link) => [...new URLSearchParams(link)]))
      expect(known[key]).toContain(value);
  });

  test("has guides whose scores are those of the recording", async () => {
    const { stdout } = await etabli(["bench", `bench/${name}`, "--replay", file, "--trust", "--json", "-"]);
    const measured = JSON.parse(stdout).variants.map(
      (variant) => `\`${variant.name}\` ${variant.counts.pass}/${variant.results.length}`,
    );
    for (const text of guides) expect(text.match(/`[^`]+` \d+\/\d+/g)).toEqual(measured);
  });
});

test.each([...STARTER_NAMES.map((name) => `starters/${name}`), "docs/judge"])(
  "%s has nothing for lint to say",
  async (lab) => expect((await etabli(["lint", lab])).stdout).toBe("0 errors, 0 warnings, 0 hints\n"),
);
