// The one way in. Whatever is dropped, picked or pasted ends in a draft, unless it is a lab already.
import { createStore } from "zustand/vanilla";
import { fail, toProblem, type Problem } from "../../../core/base/problem";
import { CASES_EXTENSIONS } from "../../../core/cases/case-files";
import { expectsNoAnswer } from "../../../core/cases/task";
import { isReadOnly } from "../../../core/edits/edit-cases";
import { importServers } from "../../../core/edits/import-servers";
import { lonePart } from "../../../core/exchange/lone-part";
import { extensionOf, nameOf } from "../../../core/files/files";
import { takesInput } from "../../../core/lab/variable-use";
import {
  EMPTY_DRAFT,
  hasMaterial,
  labOf,
  textsOf,
  withDocument,
  withSetup,
  withSheet,
  withTextCases,
  type Draft,
} from "../../../core/start/draft";
import { firstPrompt } from "../../../core/start/first-prompt";
import { kindOfText, likelySplit, promptOverList, type TextKind } from "../../../core/start/pasted";
import { kindOfLog } from "../../../core/watch/log";
import { packed, type GivenFile } from "../../platform/dropped";
import { readDocument } from "../../platform/workers/documents";
import { notify } from "../notices";
import { nextTask } from "../pacing";
import { prefer, preferences } from "../preferences";
import { currentWords } from "../words";
import {
  giveToOpenLab,
  loneFile,
  mayBeMoreCases,
  openAddress,
  openLabs,
  openPromptfoo,
  reported,
  textOfFile,
} from "./importing";
import { addOwnLab, currentSession, opened } from "./library";
import { takeLog } from "./watching";

interface NewLab {
  isOpen: boolean;
  draft: Draft;
  /** Why the last things that were given are not in the draft. */
  refused: Problem[];
  /** The file that is being read, or "" for anything else that takes time. */
  reading: string | null;
}

const CLOSED: NewLab = { isOpen: false, draft: EMPTY_DRAFT, refused: [], reading: null };

export const newLab = createStore(() => CLOSED);

const LOG_EXTENSIONS = ["log", "txt", "ndjson", "py"];

let stopping = new AbortController();
let queue = Promise.resolve();

export const openNewLab = (): void => newLab.setState({ isOpen: true });

/** What was typed is kept for the next time. The rest is still where it came from, and would only be in the way. */
export function closeNewLab(): void {
  stopping.abort();
  stopping = new AbortController();
  newLab.setState(({ draft: { prompt } }) => ({ ...CLOSED, draft: { ...EMPTY_DRAFT, prompt } }));
}

function finish(): void {
  closeNewLab();
  newLab.setState(CLOSED);
}

// Whatever has opened another lab has answered the question.
opened.subscribe(closeNewLab);

export const changeDraft = (change: (draft: Draft) => Draft): void =>
  newLab.setState(({ draft }) => ({ isOpen: true, draft: change(draft) }));

const refuse = (error: unknown): void =>
  newLab.setState(({ refused }) => ({ isOpen: true, refused: [...refused, toProblem(error)] }));

/** One at a time, so that a second drop waits for the first. */
function inTurn(work: (signal: AbortSignal) => Promise<void> | void): Promise<void> {
  const { signal } = stopping;
  if (newLab.getState().reading === null) newLab.setState({ refused: [], reading: "" });
  const turn = queue
    .then(() => (signal.aborted ? undefined : work(signal)))
    .catch((error: unknown) => (signal.aborted ? undefined : refuse(error)))
    .finally(() => queue === turn && newLab.setState({ reading: null }));
  return (queue = turn);
}

async function takeText(file: string, text: string, kind = kindOfText(file, text)): Promise<void> {
  const asSheet = () => changeDraft((draft) => withSheet(draft, file, text));
  const takers: Record<TextKind, () => unknown> = {
    address: () => openAddress(text),
    promptfoo: () => openPromptfoo(text),
    async log() {
      await takeLog(file, text, asSheet, { makesLab: newLab.getState().isOpen });
      closeNewLab();
    },
    part() {
      const { key, text: written } = lonePart(file || "pasted.json", text)!;
      changeDraft((draft) => withSetup(draft, { parts: { ...draft.parts, [key]: written } }));
    },
    servers() {
      const servers = importServers(text);
      const offered = servers.find(({ isDisabled }) => !isDisabled)?.name ?? null;
      changeDraft((draft) => withSetup(draft, { servers, offered }));
    },
    sheet: asSheet,
    messages() {
      const { prompt, list = text } = promptOverList(text) ?? {};
      const document = { name: "", text: list.replace(/\r\n?/g, "\n"), unread: [] };
      changeDraft((draft) => withDocument({ ...draft, prompt: prompt ?? draft.prompt }, document, likelySplit(list)));
    },
    prompt: () => changeDraft((draft) => ({ ...draft, prompt: text })),
  };
  await takers[kind]();
}

/** False for words that belong in the box where they were pasted. So does an address, which is opened only when asked. */
export function takePasted(text: string): boolean {
  const kind = kindOfText("", text);
  if (kind === "prompt" || kind === "address") return false;
  void inTurn(() => takeText("", text, kind));
  return true;
}

async function takeEach(files: readonly GivenFile[], signal: AbortSignal): Promise<void> {
  async function take(given: GivenFile): Promise<void> {
    const [name, extension] = [nameOf(given.path), extensionOf(given.path)];
    if (CASES_EXTENSIONS.includes(extension)) {
      const text = await textOfFile(given.file);
      const kind = kindOfText(name, text);
      if ((kind === "log" || kind === "promptfoo") && files.length > 1) fail({ code: "one-at-a-time", path: name });
      return takeText(name, text, kind);
    }
    const log = loneFile(files) && LOG_EXTENSIONS.includes(extension) ? await textOfFile(given.file) : "";
    if (kindOfLog(log)) return takeText(name, log, "log");
    newLab.setState({ isOpen: true, reading: name });
    const document = await readDocument(packed([given])[0]!, signal);
    if (!signal.aborted) changeDraft((draft) => withDocument(draft, document, "whole"));
  }
  for (const given of files.toSorted((a, b) => a.path.localeCompare(b.path, "en", { numeric: true })))
    if (!signal.aborted) await take(given).catch((error: unknown) => signal.aborted || refuse(error));
}

async function route(files: readonly GivenFile[]): Promise<void> {
  if ((await giveToOpenLab(files)) || (await openLabs(files))) return;
  newLab.setState({ draft: EMPTY_DRAFT });
  return inTurn((signal) => takeEach(files, signal));
}

/** Files that are dropped anywhere, or picked. While New lab is open, they are all for it. */
export const takeFiles = (given: Promise<GivenFile[]> | GivenFile[]): Promise<void> =>
  newLab.getState().isOpen
    ? inTurn(async (signal) => {
        const files = await given;
        if (!(await openLabs(files))) await takeEach(files, signal);
      })
    : reported(Promise.resolve(given).then(route));

export const promptOf = (draft: Draft): string => draft.prompt ?? firstPrompt(draft, preferences.getState().language);

async function makeLab(draft: Draft, onAwaitingInput?: () => void): Promise<void> {
  const { labs, variants, servers: words } = currentWords();
  const { language } = preferences.getState();
  addOwnLab(labOf(draft, promptOf(draft), { untitled: labs.untitled, variant: variants.first, language }));
  finish();
  const { lab, trust, servers, startBench } = currentSession();
  const { cases } = lab.view().cases;
  for (const { name, values } of draft.servers) trust.change(name, { values });
  const moved = draft.servers.flatMap(({ values }) => Object.keys(values));
  if (moved.length > 0)
    notify({
      text: words.saved(
        draft.servers.map(({ name }) => name),
        moved,
      ),
    });
  prefer({ view: "one", tab: cases.length === 0 ? "run" : cases.every(expectsNoAnswer) ? "replies" : "bench" });
  if (cases.length > 0) return void startBench();
  // By then the lab is on screen, and a question about its server will give the focus back.
  await nextTask();
  onAwaitingInput?.();
  if (draft.offered !== null) servers.restart(draft.offered);
}

/** Makes the lab, and asks for its first replies. What was typed may turn out to be more than a prompt. */
export const start = (onAwaitingInput?: () => void): Promise<void> =>
  inTurn(async () => {
    const { draft } = newLab.getState();
    const typed = draft.prompt ?? "";
    const kind = hasMaterial(draft) || typed.trim() === "" ? "prompt" : kindOfText("", typed);
    if (kind === "prompt" || (kind === "messages" && !promptOverList(typed))) return makeLab(draft, onAwaitingInput);
    await takeText("", typed, kind);
    newLab.setState(({ draft: now }) => ({ draft: { ...now, prompt: now.prompt === typed ? null : now.prompt } }));
  });

/** Texts that were dropped on a lab may have been meant for it. */
export function canAddToOpenLab(draft: Draft): boolean {
  const view = currentSession().lab.view();
  const isTextAlone = draft.documents.length > 0 && !hasMaterial({ ...draft, documents: [] });
  return isTextAlone && mayBeMoreCases() && Boolean(view.cases.table) && takesInput(view) && !isReadOnly(view);
}

export const addToOpenLab = (): Promise<void> =>
  inTurn(() => {
    const { lab } = currentSession();
    const texts = textsOf(newLab.getState().draft);
    const files = withTextCases(lab.now(), lab.view(), texts);
    if (!lab.edit(() => files, { label: currentWords().cases.added(texts.length) })) return;
    finish();
    prefer({ view: "cases" });
  });
