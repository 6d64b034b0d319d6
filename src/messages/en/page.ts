import { caseWords } from "./cases";
import { present, shortcuts } from "./classroom";
import { editorWords } from "./editors";
import { engineWords } from "./engine";
import { exercise } from "./exercise";
import { guide } from "./guide";
import { labWords } from "./labs";
import { runWords } from "./run";
import { servers, skills } from "./servers";
import { code, share } from "./share";

export const page = {
  ...labWords,
  ...engineWords,
  ...editorWords,
  ...runWords,
  ...caseWords,
  guide,
  exercise,
  present,
  shortcuts,
  share,
  code,
  servers,
  skills,
  colon: ": ",
  common: {
    cancel: "Cancel",

    copied: "Copied",
    notCopied: (reason: string) => `Not copied: ${reason}`,
    needsHttps: "this browser needs an https address for that",
    apply: "Apply",
    close: "Close",
    loading: "Loading…",
    name: "Name",
    resize: "Resize the editors",
    retry: "Try again",
    save: "Save",
  },
  notices: {
    newVersion: "A new version of Établi is ready. It starts once all its tabs are closed, and your work stays.",
    deleted: (name: string) => `Deleted “${name}”.`,
    undo: "Undo",
    otherTab: "Waiting for another tab, which is running this lab",
  },
  history: {
    title: "Undo history",
    hint: "Choose a change to go back to just before it, or earlier runs to see them again. Neither loses anything.",
    runs: (inputs: string[], isTalk: boolean) =>
      `${isTalk ? "Conversation" : "Runs"}: ${inputs.map((input) => `“${input}”`).join(", ")}`,
    edited: (parts: string[]) => `Edited: ${parts.join(", ")}`,
    wentBack: "Went back to an earlier state.",
    settled: (path: string) => `Kept one version of \`${path}\`.`,
  },
  header: {
    menu: "Page menu",
    notFollowing: "Not following the folder",
    notFollowingHint: "The etabli command does not answer. The page goes on by itself once it is started again.",
    noToken:
      "This browser lacks the access token, so the page cannot edit a folder or start MCP servers. To get those, open the whole address that `etabli` printed in the terminal.",
    savedToFolder: "Saved to the folder",
    notSaved: "Not saved",
    atRisk: "What you do now may be lost with this tab.",
    export: "Export this lab",

    saved: "Saved",
    saving: "Saving…",
    otherLanguage: "Français (FR)",
    light: "Light theme",
    dark: "Dark theme",
  },
  views: {
    skills: "Skills",
    servers: "Servers",

    label: "Editors",
    one: "One variant",
    compare: "Compare",
    cases: "Cases",
    notes: "Notes",
    files: "Files",
    wide: "Side by side",
    rest: "Cases and files",
    hints: {
      one: "",
      wide: "This variant's prompt, schema and tools, side by side",
      compare: "One part of every variant, side by side",
      skills: "",
      servers: "MCP servers. None is started or called until you approve it.",
      cases: "Each row is an input and what its reply must have. An empty cell checks nothing.",
      notes: "The built-in notes tools and your scripts read these notes.",
      files: "The lab is these text files, and nothing else.",
    },
  },
  tabs: {
    more: "Inspect",
    experiments: "Experiments",
    class: "Class",
    notebook: "Notebook",
    context: "Context",
    log: "Log",
    label: "Results",
    run: "Run",
    bench: "Bench",
    replies: "Replies",
    program: "Your program",
  },
  outcomes: {
    unchecked: "not checked",
    noFault: "no fault found",
    pass: "pass",
    wrong: "wrong",
    unsure: "unsure",
    invalid: "invalid",
    error: "error",
    valid: "valid",
    repaired: "repaired",
  },
};
