// Opening a lab from elsewhere, and giving a part to the open one. A lab opens as a new copy, and what fails changes nothing.
import { createStore } from "zustand/vanilla";
import { attempt, fail, ProblemError, toProblem } from "../../../core/base/problem";
import { CASES_EXTENSIONS } from "../../../core/cases/case-files";
import { previewRows } from "../../../core/sheets/column-preview";
import { cappedBlob } from "../../../core/exchange/capped";
import { fileText } from "../../../core/exchange/file-text";
import { hasLab, labFromLink } from "../../../core/exchange/link";
import { lonePart } from "../../../core/exchange/lone-part";
import { labFromPromptfoo } from "../../../core/exchange/promptfoo-config";
import { unpackLabs } from "../../../core/exchange/unpack";
import { checkFileSize, extensionOf, sourceOf } from "../../../core/files/files";
import { isManifest } from "../../../core/lab/discover";
import { manifestOf, type LabFiles } from "../../../core/lab/lab-files";
import { kindOfText } from "../../../core/start/pasted";
import { bytesOf, packed, type GivenFile } from "../../platform/dropped";
import { notify, notifyProblem } from "../notices";
import { hasEditors, prefer, preferences } from "../preferences";
import { lessonWithId } from "../shipped";
import { currentWords } from "../words";
import { addLab, backToOwnLab, currentSession, switchLab } from "./library";
import { takeLog } from "./watching";
import { loadZip } from "./zip-download";

const PASTED_CONFIG = "promptfooconfig.yaml";

async function addLabs(labs: readonly LabFiles[]): Promise<void> {
  const ids = labs.map((lab) => {
    addLab(lab);
    return currentSession().id;
  });
  if (ids.length > 1) await switchLab(ids[0]!);
  if (!hasEditors(preferences.getState().tab)) prefer({ tab: "run" });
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
  if (!(await takeLog("", text, () => offerRows("", text), { areLines: true }))) offerRows("", text);
}

export const loneFile = ([first, ...others]: readonly GivenFile[]): File | undefined =>
  others.length === 0 && !first?.path.includes("/") ? first?.file : undefined;

export async function textOfFile(file: File): Promise<string> {
  checkFileSize(file.name, file.size);
  return fileText(file.name, await bytesOf(file));
}

/** What is dropped on a lesson is a task of the user's own, unless the lesson's cases are on screen. */
export const mayBeMoreCases = (): boolean =>
  !lessonWithId(currentSession().id) || preferences.getState().view === "cases";

/** Hand-ins, and a lone file of tools, of a schema or of cases. False for anything else. */
export async function giveToOpenLab(files: readonly GivenFile[]): Promise<boolean> {
  backToOwnLab();
  const session = currentSession();
  if (session.lab.view().manifest?.goal && (await (await import("./grading")).addIfHandIns(session, packed(files))))
    return true;
  const file = loneFile(files);
  if (!file || !CASES_EXTENSIONS.includes(extensionOf(file.name)) || isManifest(file.name)) return false;
  const text = await textOfFile(file);
  if (givesToVariant(file.name, text)) return true;
  if (!mayBeMoreCases()) return false;
  const kind = kindOfText(file.name, text);
  if (kind === "log") await takeLog(file.name, text, () => offerRows(file.name, text));
  if (kind === "sheet") offerRows(file.name, text);
  return kind === "log" || kind === "sheet";
}

/** A zip, a folder or a lab's files. False if they are no zip, and hold no lab. */
export async function openLabs(files: readonly GivenFile[]): Promise<boolean> {
  const only = loneFile(files);
  const labs =
    only && extensionOf(only.name) === "zip"
      ? await (await loadZip()).labsFromZip(only)
      : await unpackLabs(packed(files), false).catch((error: unknown) =>
          toProblem(error).code === "no-lab" ? null : Promise.reject(error),
        );
  if (labs) await addLabs(labs);
  return labs !== null;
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

/** A share link, or the address of a zip. */
export async function openAddress(text: string): Promise<void> {
  // Mail programs break a long link over lines.
  const link = text.replace(/\s/g, "");
  if (hasLab(link)) return addLabs([await labFromLink(link)]);
  return importHosted(attempt(() => new URL(link).searchParams.get("lab")).value ?? link);
}

export const openPromptfoo = async (text: string): Promise<void> =>
  addLabs([labFromPromptfoo(sourceOf(new Map([[PASTED_CONFIG, text]])), PASTED_CONFIG)]);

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
