// Every way in for a lab or a part of one. A lab opens as a new copy, and what fails changes nothing.
import { createStore } from "zustand/vanilla";
import { attempt, fail, ProblemError, toProblem } from "../../../core/base/problem";
import { CASES_EXTENSIONS } from "../../../core/cases/case-files";
import { previewRows } from "../../../core/edits/column-preview";
import { cappedBlob } from "../../../core/exchange/capped";
import { fileText } from "../../../core/exchange/file-text";
import { hasLab, labFromLink } from "../../../core/exchange/link";
import { lonePart } from "../../../core/exchange/lone-part";
import { labFromPromptfoo, readsAsPromptfoo } from "../../../core/exchange/promptfoo-config";
import { unpackLabs } from "../../../core/exchange/unpack";
import { checkFileSize, extensionOf, sourceOf } from "../../../core/files/files";
import { isManifest } from "../../../core/lab/discover";
import { manifestOf, type LabFiles } from "../../../core/lab/lab-files";
import { bytesOf, packed, type GivenFile } from "../../platform/dropped";
import { notify, notifyProblem } from "../notices";
import { prefer } from "../preferences";
import { currentWords } from "../words";
import { addLab, backToOwnLab, currentSession, switchLab } from "./library";
import { openLog, takeLog } from "./watching";
import { loadZip } from "./zip-download";

const LOG_EXTENSIONS = ["log", "txt", "ndjson", "py"];
const PASTED_CONFIG = "promptfooconfig.yaml";

async function addLabs(labs: readonly LabFiles[]): Promise<void> {
  const ids = labs.map((lab) => {
    addLab(lab);
    return currentSession().id;
  });
  if (ids.length > 1) await switchLab(ids[0]!);
  const { share, problem } = currentWords();
  const made = attempt(() => manifestOf(labs[0]!)).value?.warnings.find(({ code }) => code === "from-promptfoo");
  notify({ text: made ? problem(made) : share.opened(ids.length) });
}

/** Tools or a schema replace those of the variant on screen. False for any other text. */
function givesToVariant(file: string, text: string): boolean {
  const { lab, screen, variants } = currentSession();
  const all = lab.view().variants.map(({ spec }) => spec.name);
  const name = all.find((each) => each === screen.getState().selected) ?? all[0];
  const part = name !== undefined && ["json", "yaml", "yml"].includes(extensionOf(file)) && lonePart(file, text);
  if (!part) return false;
  const t = currentWords();
  variants.change(name, { type: "file", ...part }, t.share.replaced(t.editors.of(t.parts[part.key], name)));
  prefer({ view: "one" });
  return true;
}

function offerRows(file: string, text: string): void {
  const { lab, screen } = currentSession();
  screen.setState({ preview: previewRows(lab.view(), file, text) });
}

/** Rows that are pasted among the cases. A log's replies must not become their answers unasked. */
export async function importRows(text: string): Promise<void> {
  if (!(await takeLog("", text, () => offerRows("", text), true))) offerRows("", text);
}

/** A zip, a folder or a lab's files make labs. A cases file alone is offered to the open lab, and so are hand-ins. */
export async function importFiles(files: readonly GivenFile[]): Promise<void> {
  backToOwnLab();
  const session = currentSession();
  if (session.lab.view().manifest?.goal && (await (await import("./grading")).addIfHandIns(session, packed(files))))
    return;
  const only = files.length === 1 && !files[0]!.path.includes("/") ? files[0]!.file : null;
  if (only && extensionOf(only.name) === "zip") return addLabs(await (await loadZip()).labsFromZip(only));
  const isCases = only !== null && CASES_EXTENSIONS.includes(extensionOf(only.name)) && !isManifest(only.name);
  if (only && (isCases || LOG_EXTENSIONS.includes(extensionOf(only.name)))) {
    checkFileSize(only.name, only.size);
    const text = await fileText(only.name, await bytesOf(only));
    if (givesToVariant(only.name, text)) return;
    if (isCases && readsAsPromptfoo(text)) return importText(text);
    if (await takeLog(only.name, text, () => offerRows(only.name, text))) return;
    if (isCases) return offerRows(only.name, text);
  }
  return addLabs(await unpackLabs(packed(files), false));
}

async function importHosted(address: string): Promise<void> {
  const unreachable = { code: "download-failed", address, status: null } as const;
  const response = await fetch(address, { credentials: "omit", referrerPolicy: "no-referrer" }).catch(() =>
    fail(unreachable),
  );
  if (!response.ok || !response.body) return fail({ ...unreachable, status: response.status });
  const zip = await cappedBlob(response.body).catch((error: unknown) =>
    fail(error instanceof ProblemError ? error.problem : unreachable),
  );
  return addLabs(await (await loadZip()).labsFromZip(zip));
}

/** A share link, the address of a zip, a promptfoo configuration, a chat request, a list of messages or a log. */
export async function importText(text: string): Promise<void> {
  if (/^\s*https?:\/\//.test(text)) {
    // Mail programs break a long link over lines.
    const link = text.replace(/\s/g, "");
    if (hasLab(link)) return addLabs([await labFromLink(link)]);
    return importHosted(attempt(() => new URL(link).searchParams.get("lab")).value ?? link);
  }
  if (readsAsPromptfoo(text))
    return addLabs([labFromPromptfoo(sourceOf(new Map([[PASTED_CONFIG, text]])), PASTED_CONFIG)]);
  if (givesToVariant("pasted.json", text)) return;
  // Reading it says what it lacks.
  if (!(await takeLog("", text, () => offerRows("", text)))) await openLog("", text, true);
}

export const reported = (work: Promise<void>): Promise<void> => work.catch((error) => notifyProblem(toProblem(error)));

/** The zip on another site that the page's address names, while the user is asked about it. */
export const offeredDownload = createStore<{ url: URL; answer: (isAgreed: boolean) => void } | null>(() => null);

/** Whoever wrote the link would learn who opened it, and could aim the request at the user's own network. */
async function mayDownload(address: string): Promise<boolean> {
  const url =
    attempt(() => new URL(address, location.href)).value ?? fail({ code: "download-failed", address, status: null });
  if (url.origin === location.origin) return true;
  const isAgreed = await new Promise<boolean>((answer) => offeredDownload.setState({ url, answer }, true));
  offeredDownload.setState(null, true);
  return isAgreed;
}

async function openAddressed(): Promise<void> {
  const url = new URL(location.href);
  const hosted = url.searchParams.get("lab");
  if (hasLab(url.hash)) await addLabs([await labFromLink(url.hash)]);
  else if (!hosted) return;
  else if (await mayDownload(hosted)) {
    notify({ text: currentWords().labs.download.going });
    await importHosted(hosted);
  }
  // A reload must not make another copy.
  url.searchParams.delete("lab");
  history.replaceState(null, "", url.pathname + url.search);
}

export function openLinkedLab(): Promise<void> {
  addEventListener("hashchange", () => void reported(openAddressed()));
  return reported(openAddressed());
}
