import type { Start } from "../../core/base/start";
import { manifestOf } from "../../core/lab/lab-files";
import { connectToCommand, served } from "../platform/command";
import { retryWrites } from "../platform/storage-health";
import { connecting, connectTo } from "../state/connections";
import { resumeEmbedded } from "../state/embedded";
import { leaveEdits } from "../state/library/closing";
import { followChanges } from "../state/library/following";
import { addLab, currentSession, openLibrary } from "../state/library/library";
import { rememberApproval } from "../state/model-approvals";
import { prefer, preferences } from "../state/preferences";
import { keepFocus } from "../ui/keep-focus";
import { fetchLazyParts } from "../ui/lazy-part";
import { keepOffline } from "./offline";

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
  api,
  model,
  allowLabModels,
}: Start): void {
  const connections = (given ?? connecting.getInitialState().connections).map((each) => ({ ...each, api, model }));
  connecting.setState({ connections, timeoutSeconds, chosen: given?.[0]?.name ?? null });
  // A gate needs every case, and the same replies next time.
  prefer({ language: "en", showsGuide: false, tab: "bench", repeats, concurrency: 1, untilDecided: false });
  addLab({ manifest, files: new Map(files) });
  const { id, lab, trust } = currentSession();
  rememberApproval(id, allowLabModels ? "any" : { named: model });
  for (const { name, values } of servers) {
    trust.decide(name, manifestOf(lab.now()).servers[name]!, true);
    trust.change(name, { values });
  }
}

export async function start(): Promise<void> {
  keepFocus();
  // Whoever has made room elsewhere comes back to this tab, or is about to close it.
  addEventListener("visibilitychange", retryWrites);
  addEventListener("pagehide", leaveEdits);
  addEventListener("beforeunload", (event) => leaveEdits() || event.preventDefault());
  await connectToCommand();
  if (globalThis.etabliStart) return startAsDriven(globalThis.etabliStart);
  if (served?.engine) connectTo(served.engine);
  if (served?.relay) prefer({ tab: "program" });
  else if (preferences.getState().tab === "program") prefer({ tab: "run" });
  void resumeEmbedded();
  await openLibrary();
  followChanges();
  if (served?.relay) void import("../state/library/watching").then(({ watchRelay }) => watchRelay());
  keepOffline().catch(console.warn);
  const { openLinkedLab } = await import("../state/library/importing");
  await Promise.all([openLinkedLab(), fetchLazyParts(), import("../../core/job/run-job")]);
}
