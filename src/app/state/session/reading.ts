// Where the user is among the replies, and what they say of them. All that they say goes into the lab's file of marks.
import { createStore } from "zustand/vanilla";
import type { Said } from "../../../core/cases/marks";
import type { Case } from "../../../core/cases/task";
import type { NewCheck } from "../../../core/edits/edit-checks";
import { withFaultRenamed, withFaults, withMark, withPreference } from "../../../core/edits/edit-marks";
import type { Faults, PairChoice } from "../../../core/marks/marks-file";
import { faultNames } from "../../../core/marks/opinions";
import {
  answerTo,
  findItem,
  isAt,
  itemAt,
  type Answer,
  type Bookmark,
  type Item,
  type Queue,
  type Topic,
} from "../../../core/reading/queue";
import { prefer, preferences } from "../preferences";
import type { Scope } from "../scope";
import { currentWords } from "../words";
import type { SessionLab } from "./lab";
import type { SessionResults } from "./results";

interface Position {
  /** Until one is chosen, the lab decides. */
  topic: Topic | null;
  /** The names of the two variants that are read side by side. */
  pair: string | null;
  /** What is being read is kept, so that a reply which has just come never takes its place. */
  kept: Topic | null;
  at?: Bookmark;
  /** The way back. */
  trail: readonly Bookmark[];
  skipped: readonly Bookmark[];
  /** The check that stands for a fault. While the lab has it, that fault is not the next to offer. */
  checked: ReadonlyMap<string, NewCheck>;
}

const START = { kept: null, at: undefined, trail: [], skipped: [] };

const bookmarkOf = (item: Bookmark | undefined) => item && { id: item.id, key: item.key };

export function openReading({ signal }: Scope, lab: SessionLab, results: SessionResults) {
  const store = createStore<Position>(() => ({ topic: null, pair: null, checked: new Map(), ...START }));
  // Whoever comes back may have edited and benched, and starts with what is unread by then.
  signal.addEventListener(
    "abort",
    preferences.subscribe(({ tab }, before) => before.tab === "replies" && tab !== before.tab && store.setState(START)),
  );

  /** The queue may be from before the last answer, which `answered` is. */
  function firstUnread(queue: Queue, answered?: Item): Item | undefined {
    const passed = [...store.getState().skipped, ...(answered ? [answered] : [])];
    return findItem(queue, (item) => !answerTo(item, lab.view().opinions) && !passed.some((each) => isAt(each, item)));
  }

  const leave = (item: Item, next: Item | undefined) =>
    store.setState(({ trail }) => ({ at: bookmarkOf(next), trail: [...trail, bookmarkOf(item)!] }));

  /** With null, the answer is taken back. Copies of a case get the same reply, and so the same mark. */
  function write({ case: each, replies, question }: Item, answer: Answer | null): boolean {
    const [first, second] = replies.map(({ stored }) => stored.result);
    if (!question)
      return lab.edit((files) => withPreference(files, each, [first!, second!], answer as PairChoice | null));
    const copies = lab.view().cases.cases.filter(({ unmarkedHash }) => unmarkedHash === each.unmarkedHash);
    const isMade =
      copies.length > 0 && lab.edit((files) => withMark(files, copies, question, answer && answer === "right"));
    if (isMade) void results.rescore();
    return isMade;
  }

  return {
    ...store,
    current: (queue: Queue): Item | undefined => itemAt(queue, store.getState().at) ?? firstUnread(queue),
    keep: (kept: Topic, item: Item) => store.setState({ kept, at: bookmarkOf(item) }),
    show(position: Partial<Pick<Position, "topic" | "pair" | "at">>): void {
      store.setState({ ...START, ...position });
      prefer({ tab: "replies" });
    },
    answer(queue: Queue, item: Item, answer: Answer): void {
      if (write(item, answer)) leave(item, firstUnread(queue, item));
    },
    takeBack: (item: Item) => void write(item, null),
    /** From one that is answered, to the one after it. */
    skip(queue: Queue, item: Item): void {
      if (answerTo(item, lab.view().opinions))
        return leave(
          item,
          findItem(queue, () => true, { from: item }),
        );
      store.setState(({ skipped }) => ({ skipped: [...skipped, bookmarkOf(item)!] }));
      leave(item, firstUnread(queue));
    },
    /** After a reload there is no trail, and the way back is the order itself. */
    before: (queue: Queue, item: Item | undefined): Item | undefined =>
      itemAt(queue, store.getState().trail.at(-1)) ?? findItem(queue, () => true, { from: item, isBack: true }),
    goBack: (to: Item) => store.setState(({ trail }) => ({ at: bookmarkOf(to), trail: trail.slice(0, -1) })),
    setFaults: (each: Case, said: Said, faults: Faults) => lab.edit((files) => withFaults(files, each, said, faults)),
    noteCheck: (fault: string, check: NewCheck) =>
      store.setState(({ checked }) => ({ checked: new Map(checked).set(fault, check) })),
    renameFault(fault: string, name: string): void {
      const isMerge = faultNames(lab.view().opinions).includes(name);
      const label = currentWords().replies[isMerge ? "merged" : "renamed"](fault, name);
      if (name !== fault) lab.edit((files) => withFaultRenamed(files, fault, name), { label });
    },
  };
}
