// Remakes the recordings of the shipped labs: npm run record -- --engine URL [--model NAME] [--afresh] [LAB…]
// What the same engine and model have answered before is kept, so that after an edit only the rest is asked.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { createServer } from "vite";
import { parse } from "yaml";

const LISTED = "src/app/state/recordings.json";
const options = {
  engine: { type: "string", multiple: true, default: [] },
  model: { type: "string" },
  afresh: { type: "boolean" },
};
const { values: flags, positionals: names } = parseArgs({ options, allowPositionals: true });

const vite = await createServer({
  configFile: false,
  server: { middlewareMode: true, ws: false, watch: null },
  optimizeDeps: { noDiscovery: true },
});
const { EXAMPLES, playExample, parseRecording, replayTarget, writeCompactRecording } =
  await vite.ssrLoadModule("/scripts/examples.js");

function remembering({ variant, target }, recording, replies) {
  const [source] = recording?.sources ?? [];
  const isSame = source?.engine === target.engine.label && source.model === target.model;
  const earlier = isSame && replayTarget(recording, variant.settings, variant.name).engine;
  function chat(request, watcher) {
    const key = JSON.stringify([variant.name, request]);
    const ask = () => target.engine.chat(request, watcher);
    if (!replies.has(key)) replies.set(key, earlier ? earlier.chat(request, watcher).catch(ask) : ask());
    return replies.get(key);
  }
  return { variant, target: { ...target, engine: { ...target.engine, chat } } };
}

for (const name of names.length > 0 ? names : EXAMPLES) {
  const file = `public/recordings/${name}.json`;
  const recording = existsSync(file) && !flags.afresh ? parseRecording(file, readFileSync(file, "utf8")) : null;
  // Asked twice, an engine may answer otherwise, and the second reply would lead a replay astray.
  const replies = new Map();
  const wrap = (each) => remembering(each, recording, replies);
  const { exchanges, problems, entry } = await playExample(name, { flags, wrap });
  writeFileSync(file, writeCompactRecording(exchanges));
  const listed = JSON.parse(readFileSync(LISTED, "utf8"));
  const { "x-example": example } = parse(readFileSync(`bench/${name}/${name}.lab.yaml`, "utf8"));
  listed[example] = entry;
  writeFileSync(LISTED, `${JSON.stringify(listed, null, 2)}\n`);
  console.log(`${name}: ${exchanges.length} exchanges${problems.map(({ code }) => `, ${code}`).join("")}`);
  if (problems.length > 0) process.exitCode = 1;
}
await vite.close();
