import { manifestOf } from "../core/lab/edit";
import type { Start } from "../core/start";
import { resumeEmbedded } from "./embedded/store";
import { connectTo, useConnections } from "./engine/connections";
import { followChanges } from "./lab/following";
import { addLab, openLibrary } from "./lab/library";
import { openLab } from "./lab/store";
import { loadRest } from "./later";
import { keepOffline } from "./offline";
import { prefer } from "./preferences";
import { served } from "./served";
import { changeRecord, decide } from "./servers/trust";

declare global {
  var etabliStart: Start | undefined;
}

function startAsDriven({
  manifest,
  files,
  repeats,
  timeoutSeconds,
  servers,
  connections: given,
  ...shared
}: Start): void {
  const connections = (given.length > 0 ? given : useConnections.getInitialState().connections).map(
    ({ name, address }) => ({ name, address, ...shared }),
  );
  useConnections.setState({ connections, timeoutSeconds, chosen: given[0]?.name ?? null });
  prefer({ language: "en", showsGuide: false, tab: "bench", repeats });
  addLab({ manifest, files: new Map(files) });
  for (const { name, values } of servers) {
    decide(name, manifestOf(openLab()).servers[name]!, true);
    changeRecord(name, { values });
  }
}

export async function start(): Promise<void> {
  if (globalThis.etabliStart) return startAsDriven(globalThis.etabliStart);
  if (served?.engine) connectTo(served.engine);
  void resumeEmbedded();
  await openLibrary();
  followChanges();
  keepOffline().catch(console.warn);
  const rest = await loadRest();
  rest.rescoreOnEdits();
  await rest.openLinkedLab();
}
