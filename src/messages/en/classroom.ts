import { counter } from "../format/numbers";

const count = counter("en");

export const embedded = {
  name: "In this page",
  offer: "Run a model in this page",
  needsHttps: "To run a model in this page, open it over https.",
  hint: "llama.cpp runs in the browser, with nothing to install. It is slower than Ollama or llama-server. A download is kept for next time.",
  hints: {
    quick: "the quickest, and calls tools; Apache-2.0",
    thinks: "can reason first; Apache-2.0",
    larger: "larger and slower; Apache-2.0",
  },
  download: (size: string) => `Download, ${size}`,
  use: "Use",
  url: "The address of a .gguf file",
  fetch: "Download",
  file: "A .gguf file on this computer",
  empty: (size: string) => `Empty the cache (${size})`,
  downloading: (name: string) => `Downloading ${name}…`,
  loading: (name: string) => `Loading ${name}…`,
  progress: "The model's progress",
  runsOn: (threads: number, usesGpu: boolean) => (usesGpu ? "WebGPU" : `CPU, ${count(threads, "thread")}`),
  gpuFaults: {
    "no-f16": "The model runs on the CPU: this browser offers the GPU without the 16-bit numbers that it needs.",
    failed: "The model runs on the CPU: it could not be started and checked on the GPU.",
    disagrees: "The model runs on the CPU: the GPU gave wrong numbers on a test prompt.",
  },
  unload: "Unload the model",
};

export const guide = {
  title: "Guide",
  open: "Open the guide",
  hide: "Hide the guide",
  close: "Close the guide",
  lesson: (lesson: number, all: number) => `Lesson ${lesson} of ${all}`,
  next: "Next lesson",
  steps: "Steps of the guide",
  step: (step: number, title: string, isDone: boolean) => `Step ${step}: ${title}${isDone ? ", done" : ""}`,
  done: "Done",
  nextStep: "Next step",
  skipStep: "Skip this step",
  unknownDeed: (deed: string, known: readonly string[]) =>
    `This step cannot be ticked: “done: ${deed}” must be one of ${known.join(", ")}.`,
  noFigure: "no result yet",
  noChoice: "nothing",
  showSolution: "Show a solution",
  makeEdit: "Make this edit",
  editIsMade: "This edit is made.",
  edited: (file: string) => `Edited ${file}.`,
  cannotEdit: "The lines that this edit replaces are no longer in the file. Make it by hand, or undo your own edit.",
};

export const present = {
  enter: "Present",
  leave: "Leave",
  panes: "Panes",
  step: "Next →",
  reset: "Reset",
  resetHint: "Takes back the edits made in Present, and the earlier scores come back",
  nothingToReset:
    "The stage is clear, and no file has changed. Files that you have edited outside Present stay as they are.",
  wasReset: "The lab is back at its start.",
};

export const shortcuts = {
  title: "Keyboard shortcuts",
  keys: {
    run: "Ctrl+Enter, ⌘↵",
    stop: "Alt+S",
    undo: "Alt+Z",
    guide: "Alt+G",
    present: "Alt+P",
    step: "Page Down, →",
    back: "Page Up, ←",
    list: "Alt+K",
    close: "Escape",
    tab: "Ctrl+M",
    commands: "F1",
    cases: "↑ ↓",
    resize: "← → ↑ ↓",
  },
  does: {
    run: "Run the input, or the bench if that is open",
    stop: "Stop everything",
    undo: "Undo the last change to the lab",
    guide: "Open or close the guide",
    present: "Enter or leave Present",
    step: "In Present: start a run, or take it one step on",
    back: "In Present: one step back",
    list: "This list",
    close: "Close a menu or a dialog",
    tab: "In a code editor: let Tab move the focus (Ctrl+Shift+M on a Mac)",
    commands: "In an editor: its commands",
    cases: "In the bench, with a case open: the case before, or the next",
    resize: "On the divider: resize the editors",
  },
};
