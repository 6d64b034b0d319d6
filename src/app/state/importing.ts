// Every way in for a lab. Each opens a new copy, and changes nothing if it fails.
import { asObject, parseJson } from "../../core/base/json";
import { attempt, fail, ProblemError, toProblem } from "../../core/base/problem";
import { previewRows } from "../../core/lab/column-preview";
import { CASES_EXTENSIONS } from "../../core/lab/course";
import type { LabFiles } from "../../core/lab/edit";
import { decodeText } from "../../core/lab/encoding";
import { checkFileSize, extensionOf } from "../../core/lab/files";
import { cappedBlob } from "../../core/lab/share/capped";
import { labFromRequest } from "../../core/lab/share/from-request";
import { hasLab, labFromLink } from "../../core/lab/share/link";
import { unpackLabs } from "../../core/lab/share/unpack";
import type { GivenFile } from "../platform/dropped";
import { addLab, currentSession, switchLab } from "./library";
import { notify, notifyProblem } from "./notices";
import { currentWords } from "./words";
import { loadZip } from "./zip-download";

const bytesOf = async (file: File): Promise<Uint8Array> => new Uint8Array(await file.arrayBuffer());

async function addLabs(labs: readonly LabFiles[]): Promise<void> {
  const ids = labs.map((lab) => {
    addLab(lab);
    return currentSession().id;
  });
  if (ids.length > 1) await switchLab(ids[0]!);
  notify({ text: currentWords().share.opened(ids.length) });
}

/** A zip, a folder or a lab's files make labs. A cases file alone is offered to the open lab. */
export async function importFiles(files: readonly GivenFile[]): Promise<void> {
  const only = files.length === 1 && !files[0]!.path.includes("/") ? files[0]!.file : null;
  if (only && extensionOf(only.name) === "zip") return addLabs(await (await loadZip()).labsFromZip(only));
  if (only && CASES_EXTENSIONS.includes(extensionOf(only.name))) {
    checkFileSize(only.name, only.size);
    const text = decodeText(await bytesOf(only));
    const { lab, screen } = currentSession();
    return /^\s*\{/.test(text) && "messages" in asObject(parseJson(text))
      ? importText(text)
      : screen.setState({ preview: previewRows(lab.view(), only.name, text) });
  }
  const packed = files.map(({ path, file }) => ({ path, size: file.size, read: () => bytesOf(file) }));
  return addLabs(await unpackLabs(packed, false));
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

/** A share link, the address of a zip, or the body of a chat request. */
export async function importText(text: string): Promise<void> {
  const { share } = currentWords();
  if (/^\s*https?:\/\//.test(text)) {
    // Mail programs break a long link over lines.
    const link = text.replace(/\s/g, "");
    if (hasLab(link)) return addLabs([await labFromLink(link)]);
    return importHosted(attempt(() => new URL(link).searchParams.get("lab")).value ?? link);
  }
  const { lab, leftOut } = labFromRequest(text, share.requestTitle);
  addLab(lab);
  notify({ text: share.fromRequest(leftOut) });
}

export const reported = (work: Promise<void>): Promise<void> => work.catch((error) => notifyProblem(toProblem(error)));

async function openAddressed(): Promise<void> {
  const url = new URL(location.href);
  const hosted = url.searchParams.get("lab");
  if (hasLab(url.hash)) await addLabs([await labFromLink(url.hash)]);
  else if (hosted) await importHosted(hosted);
  else return;
  // A reload must not make another copy.
  url.searchParams.delete("lab");
  history.replaceState(null, "", url.pathname + url.search);
}

export function openLinkedLab(): Promise<void> {
  addEventListener("hashchange", () => void reported(openAddressed()));
  return reported(openAddressed());
}
