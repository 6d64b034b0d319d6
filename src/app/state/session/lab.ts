// The open lab's files. Every edit goes through here, is saved, and can be undone.
import { createStore } from "zustand/vanilla";
import { attempt, fail } from "../../../core/base/problem";
import { hash } from "../../../core/base/text";
import { withMarksPinned } from "../../../core/edits/edit-marks";
import { beforeSteps, restored, type HistoryStep } from "../../../core/edits/history";
import { checkSizes, isWorkbook, sourceOf, type Files } from "../../../core/files/files";
import { changedPaths } from "../../../core/files/merge";
import type { LabFiles } from "../../../core/lab/lab-files";
import { labMemory, readLab, type LabView } from "../../../core/lab/read-lab";
import type { Listings } from "../../../core/lab/server-listing";
import { problemOnScreen } from "../../../messages/on-screen";
import type { OpenLab } from "../../platform/browser-labs";
import { isInFolder } from "../../platform/folder-labs";
import { notify, offerUndo } from "../notices";
import { presenting } from "../preferences";
import { reread, save, savedLabs } from "../saving";
import type { Scope } from "../scope";
import { currentWords } from "../words";
import { openHistory } from "./undo-history";

interface LabState {
  open: OpenLab;
  /** What its servers last said that they have. */
  listings: Listings;
  view: LabView;
}

interface EditOptions {
  /** What was done, for the history and for an offer to undo it. */
  label?: string;
  /** For going back. */
  ignoresLock?: boolean;
  /** Whether Reset is to take it back. By default it is, in Present. */
  isInPresent?: boolean;
  /** What else that offer undoes. */
  onUndo?: () => void;
}

export function openSessionLab(scope: Scope, start: OpenLab) {
  const { id, signal, storage } = scope;
  const memory = labMemory();
  const read = (open: OpenLab, listings: Listings): LabState => ({
    open,
    listings,
    view: readLab(sourceOf(open.files), open.manifest, listings, memory),
  });
  const store = createStore(() => read(start, new Map()));
  const history = openHistory(scope);
  const now = () => store.getState().open;
  const view = () => store.getState().view;
  const show = (open: OpenLab) => store.setState(read(open, store.getState().listings));
  let withdrawUndo: (() => void) | undefined;
  /** The step that `undo` last went back before, until the next edit. */
  let undone = Infinity;
  /** What another tab is writing in Present. This one's step for it must not pass for work that Reset has to spare. */
  const presentedElsewhere = new Set<string>();
  const hashesOf = (files: Files, paths: readonly string[]) => paths.map((path) => hash(`${path}\n${files.get(path)}`));
  storage.hear("edit", ({ isInPresent, hashes }) => {
    if (!isInPresent) presentedElsewhere.clear();
    for (const each of hashes) presentedElsewhere.add(each);
  });

  function record(before: Files, by: HistoryStep["by"], { label, onUndo }: EditOptions): void {
    // Undoing puts back whole files, which might now take this edit with them.
    withdrawUndo?.();
    undone = Infinity;
    history.record(before, now().files, { by, label: label ?? null });
    const step = history.getState().at(-1)!;
    if (label !== undefined) withdrawUndo = offerUndo(label, () => goBack([step]) && onUndo?.(), signal);
  }

  /** Gives false, and tells the user why, if the edit is refused. */
  function edit(change: (lab: LabFiles, view: LabView) => LabFiles, options: EditOptions = {}): boolean {
    const before = now();
    const { lockCases, cases } = view().manifest ?? {};
    const { value, problem } = attempt(() => {
      const changed = change(before, view());
      const viewOf = ({ files, manifest }: LabFiles) =>
        readLab(sourceOf(files), manifest, store.getState().listings, memory);
      const after = options.ignoresLock ? changed : withMarksPinned(changed, before, view(), viewOf);
      checkSizes(after.files);
      const path = changedPaths(before.files, after.files).find(isWorkbook);
      if (path !== undefined) fail({ code: "workbook-kept", path });
      if (lockCases && cases && !options.ignoresLock && before.files.get(cases) !== after.files.get(cases))
        fail({ code: "cases-locked" });
      return after;
    });
    if (problem) notify({ text: problemOnScreen(problem, view(), currentWords()) });
    if (problem || signal.aborted) return false;
    const paths = changedPaths(before.files, value.files);
    if (paths.length === 0) return true;
    const { isInPresent = presenting.getState() } = options;
    storage.tell("edit", { isInPresent, hashes: isInPresent ? hashesOf(value.files, paths) : [] });
    show({ ...value, id });
    record(before.files, isInPresent ? "present" : "here", options);
    if (storage.isWritable) save(now(), view().manifest?.title ?? null);
    return true;
  }

  const goBack = (steps: readonly HistoryStep[]) =>
    edit((lab) => beforeSteps(lab, steps), { label: currentWords().history.wentBack, ignoresLock: true });

  /** Another program may have written over an edit that it never saw, so what it replaced can be had back. */
  function adopt(after: OpenLab, isImplied = false): void {
    const before = now();
    const paths = changedPaths(before.files, after.files);
    if (paths.length === 0) return store.setState({ open: { ...after, files: before.files } });
    show(after);
    const replaced = [...before.files].filter(
      ([path]) => paths.includes(path) && !after.neighbours?.includes(path) && !(isImplied && path === after.manifest),
    );
    if (replaced.length === 0) return;
    const label = currentWords().share.changedElsewhere(replaced.map(([path]) => path));
    const isInPresent = hashesOf(after.files, paths).every((each) => presentedElsewhere.has(each));
    record(new Map([...after.files, ...replaced]), isInPresent ? "present" : "elsewhere", { label });
    // The question about a conflict offers the way back.
    if (savedLabs.getState().conflicts.some(({ lab }) => lab === id)) withdrawUndo?.();
  }

  signal.addEventListener(
    "abort",
    reread.subscribe((news) => storage.isWritable && news?.lab.id === id && adopt(news.lab, news.isImplied)),
  );

  return {
    ...store,
    history,
    loaded: history.loaded,
    now,
    view,
    /** Of the lab as it was earlier, with what its servers say now. */
    viewOf: (open: LabFiles) =>
      open === now() ? view() : readLab(sourceOf(open.files), open.manifest, store.getState().listings),
    edit,
    setListings: (listings: Listings) => store.setState(read(now(), listings)),
    remove: (name: string, change: Parameters<typeof edit>[0]) =>
      edit(change, { label: currentWords().notices.deleted(name) }),
    /** Puts an earlier state back. In a folder, files made since then stay on disk. */
    restore: ({ files }: LabFiles, label: string) =>
      edit((lab) => restored(lab, new Map([...(isInFolder(id) ? lab.files : []), ...files])), { label }),
    /** To the lab as it was before the step made at this time. */
    backTo: (time: number) => goBack(history.getState().filter((step) => step.time >= time)),
    /** One step further back each time. */
    undo(): void {
      const step = history.getState().findLast(({ time }) => time < undone);
      if (step && goBack([step])) undone = step.time;
    },
  };
}

export type SessionLab = ReturnType<typeof openSessionLab>;
