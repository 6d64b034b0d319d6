import { inMegabytes, LIMITS, type ScriptLimit } from "../../core/base/limits";
import type { FormatName, Kind } from "../../core/base/problem";
import { MOST_LISTED, wordProblem, type ProblemWords } from "../format/wording";
import { schemaError } from "./schema-error";

const SCRIPT_LIMITS: Record<ScriptLimit, string> = {
  time: `${LIMITS.scriptMs / 1000} s`,
  memory: `${inMegabytes(LIMITS.scriptBytes)} MB`,
  stack: "nested calls",
};

const KINDS: Record<Kind, string> = {
  text: "text (put it in quotes if it looks like a number)",
  filled: "filled in",
  path: "the path of a file",
  boolean: "true or false",
  count: "a whole number, 0 or more",
  positive: "a whole number, 1 or more",
  number: "a number, 0 or more",
  signed: "a number",
  share: "a number from 0 to 1, such as 0.8 for 80%",
  list: "a list",
  map: "an object of keys and values",
  schema: "a JSON Schema, written as an object",
  "tool-name": "made of letters, digits, _, - and dots",
  builtin: "list_notes, read_note or search_notes",
  assertion: "an assertion on the text, such as `contains: Lima`",
  role: "system, user, assistant or tool",
};
const FORMATS: Record<FormatName, string> = {
  xlsx: "an Excel workbook",
  yaml: "cases in YAML",
  promptfoo: "promptfoo tests",
  "openai-evals": "OpenAI evals: a reply must state an `ideal` answer",
  nested: "a list of cases under a key",
  headless: "a table with no header: its first column of sentences is the input, and any other is the answer",
  messages: "questions that are lists of messages: the user's last one is the input",
  chat: "chat fine-tuning rows: the reply to the user's last message is the answer",
  instructions: "instruction rows: the instruction is sent, then the input",
  "wrapped-schema": "a schema inside an API's wrapper: the inner one is used",
  "anthropic-tools": "tools in Anthropic's form",
  "gemini-tools": "tools in Gemini's form",
  "mcp-tools": "an MCP `tools/list` result",
};
const BAD_DOCUMENTS = {
  scan: "is a scan or a picture, with no text in it. Run text recognition (OCR) on it first.",
  damaged: "is damaged, or is not a PDF. Download or export it again.",
  password: "has a password. Save a copy without it.",
  empty: "is empty.",
  kind: "is neither a PDF nor plain text. Save it as one of those.",
  slow: "took too long to read. Print it to a new PDF, or keep fewer pages.",
};
const BAD_NAMES = {
  folder: "it ends before the file's own name",
  signs: 'Windows allows none of < > : " | ? *, no final dot or space, and no name such as CON',
  long: "it is too long",
  kind: "a lab holds only text files, and one manifest",
};
const INDENT = "the indentation is wrong";
const COLON = "a text that has `: ` in it needs quotes around it";
const YAML_FAULTS: Record<string, string> = {
  BAD_INDENT: `${INDENT}, or a bracket is not closed`,
  TAB_AS_INDENT: "indent with spaces, not tabs",
  DUPLICATE_KEY: "a key is written twice",
  BLOCK_AS_IMPLICIT_KEY: `${INDENT}, or ${COLON}`,
  MULTILINE_IMPLICIT_KEY: `${INDENT}, or a key lacks its colon and space`,
  BLOCK_IN_FLOW: `a comma is missing, or ${COLON}`,
  MISSING_CHAR: "a quote, a comma, a dash or a colon is missing",
  UNEXPECTED_TOKEN: "something here is out of place. Check the indentation, and put quotes around the whole of a text",
  BAD_DQ_ESCAPE: "between double quotes, a backslash must be doubled",
  BAD_SCALAR_START: "a text that starts with this sign needs quotes around it",
  BAD_ALIAS: "a text that starts with `*` or `&` needs quotes around it",
  ALIAS_FLOOD: "its aliases repeat into more text than a file may hold",
  CODE_FENCE: "remove the lines of backticks around it",
  NO_BREAK_SPACE: "it has a no-break space where a plain one belongs. Type the spaces of this line again",
  MULTIPLE_DOCS: "a line of three dashes starts a second document, and a file holds only one",
};
const OVER_HTTP = " If it does run, the browser may be keeping this http page from it: the page then needs https.";
const START = "Start one with `llama-server -m model.gguf --jinja` or `ollama serve`";
const OLDER = "older versions crash or drop the whole schema";
const equivalent = (pattern: string | null) =>
  pattern && `\`${pattern}\` accepts the same texts, and works everywhere.`;
const didYouMean = (names: readonly string[]) => (names.length > 0 ? ` Did you mean \`${names.join("` or `")}\`?` : "");
const list = (names: readonly string[]) =>
  names.length > MOST_LISTED
    ? `${names.slice(0, MOST_LISTED).join(", ")} and ${(names.length - MOST_LISTED).toLocaleString("en")} more`
    : names.join(", ") || "none";

export const problems: ProblemWords = {
  "file-missing": ({ path }) => `There is no file ${path}. Check the path, which is relative to the manifest.`,
  "file-unreadable": ({ path, detail }) => `${path} cannot be read (${detail}).`,
  "file-unwritable": ({ path, detail }) => `${path} cannot be written (${detail}).`,
  "file-too-large": ({ path, megabytes }) => `${path} is over the limit of ${megabytes} MB a file.`,
  "lab-too-large": ({ megabytes }) => `The lab is over the limit of ${megabytes} MB.`,
  "path-escapes": ({ path }) => `${path} leads outside the lab's folder. Move the file inside it.`,
  "path-private": ({ path }) =>
    `${path} is hidden or among installed packages, and Établi never reads such a file. Copy what the lab needs to another name.`,
  "json-syntax": ({ found }) =>
    found
      ? `This is not valid JSON, near \`${found}\`.`
      : "The JSON ends too early: a bracket or a quote is not closed.",
  "yaml-syntax": ({ kind = "" }) => `This is not valid YAML: ${YAML_FAULTS[kind] ?? YAML_FAULTS.UNEXPECTED_TOKEN}.`,
  "csv-syntax": ({ detail }) => `The table cannot be read: ${detail}. Check the quotes on this row.`,
  "too-deep": ({ limit }) => `Values are nested more than ${limit} deep, which is the limit.`,
  "wrong-kind": ({ key, kind }) => `${key ? `\`${key}\`` : "This"} must be ${KINDS[kind]}.`,
  "missing-key": ({ key }) => `\`${key}\` is missing.`,
  "unknown-key": ({ key, suggestion }) =>
    `Unknown key \`${key}\`. ${suggestion ? `Did you mean \`${suggestion}\`?` : "Remove it, or start its name with `x-`."}`,
  "unknown-choice": ({ key, choices }) => `\`${key}\` must be ${choices.join(" or ")}.`,
  "newer-version": ({ version }) =>
    `This file is in format ${version}, which is newer than this Établi. Update Établi.`,
  "duplicate-name": ({ name }) => `"${name}" is used twice. Each must be unique.`,
  "exclusive-keys": ({ keys }) => `\`${keys.join("` and `")}\` cannot be used together. Keep one.`,
  "needs-schema": ({ key }) => `\`${key}\` needs a schema. Add one, or turn it off.`,
  "engine-is-address": ({ engine }) => `\`engine\` takes the name of a connection, not an address such as ${engine}.`,
  "no-variants": () => "A lab needs at least one variant.",
  "too-many-variants": ({ limit }) => `A lab can have at most ${limit} variants.`,
  "unknown-variant": ({ name, known }) => `There is no variant "${name}". The lab has: ${list(known)}.`,
  "describes-unknown": ({ name, tool, known }) =>
    `There is no "${name}" to describe${tool ? ` in "${tool}"` : ""}. There is: ${list(known)}.`,
  "orphan-result": ({ id }) => `This tool result answers "${id}", but no call with that id is waiting just before it.`,
  "unanswered-call": ({ id }) =>
    `The call "${id}" has no result. Follow it with a tool message that has this \`tool_call_id\`.`,

  "no-lab": () =>
    `There is no lab in this. A lab is a NAME.lab.yaml with its files, or a cases file in a folder named bench.`,
  "bad-zip": ({ detail }) => `This is not a zip file, or it is damaged (${detail}). Download or export it again.`,
  "too-many-files": ({ limit }) =>
    `This holds more than ${limit.toLocaleString("en")} files, which is the limit. Open only the lab's own folder.`,
  "bad-link": () => `This link is damaged: it was probably cut short on its way. Ask for it again, or for a zip.`,
  "link-too-long": ({ length, limit }) =>
    `This lab is too large for a link, which would be over ${limit.toLocaleString("en")} characters (about ${length.toLocaleString("en")}). Send the zip instead.`,
  "download-failed": ({ address, status }) =>
    `${address} cannot be downloaded${status === null ? ": it does not answer, or does not allow this page through CORS" : ` (status ${status})`}. Download the file yourself, then open it here.`,
  "server-gone": ({ restarted }) =>
    `${restarted ? "The etabli command was restarted. Reload this page" : "The etabli command no longer answers. Start it again"}; your edits are kept meanwhile.`,
  "not-a-hand-in": () => `This is no hand-in. Ask for the file that "Hand in" saves: a lab with an \`x-handin\`.`,
  "several-hand-ins": () => `This holds several hand-ins. Unpack it, and give them each for itself.`,
  "too-many-hand-ins": ({ limit }) =>
    `These are more than ${limit} hand-ins, which is the limit. Grade them in groups.`,
  "cases-locked": () => `This lab's cases are locked, so that everyone's scores compare. Unlock them under Cases.`,
  "storage-full": () =>
    `The browser's storage is full. Delete a lab that you no longer need, or free some disk space: what is waiting is then saved.`,
  "storage-silent": () =>
    "The browser's storage does not answer. Close the other tabs of this page and reload it, or restart the browser.",
  "storage-unavailable": ({ detail }) =>
    `The browser's storage cannot be used (${detail}). A private window or a site setting may block it.`,
  "no-cases": () => "There are no cases. Add at least one.",
  "too-many-cases": ({ limit }) => `A lab can have at most ${limit.toLocaleString("en")} cases.`,
  "no-input": ({ columns }) =>
    `No column holds the input (found: ${list(columns)}). Name one input, message, question, prompt or text, or choose one with \`input:\` in the manifest. A table needs a first line that names its columns.`,
  "several-inputs": ({ columns }) =>
    `Several columns could be the input: ${list(columns)}. Choose one with \`input:\` in the manifest.`,
  "empty-input": ({ column }) => `This case has nothing under \`${column}\`.`,
  "extra-cells": ({ cells, columns }) =>
    `This row has ${cells} cells, but the header names ${columns} columns. Put quotes around a cell that holds the separator.`,
  "no-check": ({ variant }) =>
    `This case checks nothing, and the variant "${variant}" has no schema, so its reply gets no score. A bench shows such replies for you to read. A gate, an experiment or a grade needs an expected value, or a check for every case.`,
  "two-replies": () => "A preference is between two replies, so `replies` must list exactly two.",
  "copied-cases": ({ count, lines: [first, second], areRows }) =>
    `${areRows ? "Row" : "Line"} ${second} is a copy of ${areRows ? "row" : "line"} ${first}${count > 1 ? `, and there are ${count} copies in all` : ""}. A case and its copies count once, so you can delete them.`,
  "same-input": ({ count, lines: [first, second], areRows }) =>
    `${areRows ? "Row" : "Line"} ${second} asks the same as ${areRows ? "row" : "line"} ${first}, with other checks${count > 1 ? `, and there are ${count} such rows in all` : ""}. Each counts in the score, but one input counts once in a verdict. You can put its checks in one case.`,
  "two-answers": ({ lines: [first, second], areRows }) =>
    `${areRows ? "Rows" : "Lines"} ${first} and ${second} ask the same thing, and expect different answers. Correct one, or delete it.`,
  "total-row": ({ input }) =>
    `This row, "${input}", looks like a spreadsheet's total, but is run as a case. Delete it if it is not one.`,
  "unknown-field": ({ field }) =>
    `Replies are checked for a field \`${field}\`, which no schema has. If the column means something else, rename it.`,
  "merged-rows": () =>
    `A quote opens here and closes some lines below, so those lines are read as one case. If they are several, put the cell in quotes and double its own.`,
  "unused-column": ({ column }) =>
    `The column \`${column}\` is neither a check nor a property of a schema, so it is not scored.`,
  "record-column": ({ column }) => `The column \`${column}\` only says which row this is, so it is not scored.`,
  "unconfirmed-cases": ({ count }) =>
    `${count === 1 ? "1 case is" : `${count} cases are`} model-labelled, and not scored until you confirm the expected answer under Cases.`,
  "bad-variable": ({ name }) =>
    `"${name}" cannot be a variable. Use letters, digits and _, with no braces, and not \`expect\` or \`history\`.`,
  "missing-variable": ({ name }) => `This case has no value for the variable \`${name}\`.`,
  "undeclared-variable": ({ name }) =>
    `\`{{${name}}}\` is sent as it is written. To fill it from each case, add \`${name}\` to \`variables\`${name === "input" ? ", or move it to the variant's `message`" : ""}.`,
  "unused-variable": ({ name }) =>
    `The model never sees the variable \`${name}\`. Write \`{{${name}}}\` in a prompt or a message template.`,
  "variable-defeats-cache": ({ name, tokens }) =>
    `\`{{${name}}}\` changes with each case, so the engine cannot cache the ${tokens} or so tokens after it, and reads them again each time. Move it to the message template.`,
  "no-message": ({ variant }) =>
    `This case has no input, and the variant "${variant}" sends \`{{input}}\` as the user's message. Give it a message template made of variables, or add an input column.`,
  "input-not-sent": ({ variant }) =>
    `The variant "${variant}" never sends a case's input. Write \`{{input}}\` in its message template.`,
  "bad-pattern": ({ pattern, detail }) => `\`${pattern}\` is not a JavaScript regular expression: ${detail}.`,
  "unknown-path": ({ path, suggestion, known }) =>
    `\`compare\` has a rule for \`${path}\`, which no schema or expected value has. ${suggestion ? `Did you mean \`${suggestion}\`?` : `There is: ${list(known)}.`}`,
  "no-such-tool": ({ name, near, known }) =>
    `A check names the tool \`${name}\`, which no variant has.${didYouMean(near) || ` There is: ${list(known)}.`}`,
  "no-such-parameter": ({ tool, name, near, known }) =>
    `A check names the parameter \`${name}\`, which ${tool ? `\`${tool}\` does not have` : "no tool has"}.${didYouMean(near) || ` There is: ${list(known)}.`}`,
  "name-unlisted": ({ name, near, variants }) =>
    `A check forbids \`${name}\`, which is not among the known tools, so it would always pass.${didYouMean(near)} The tools of ${list(variants)} are not known yet: start their servers under Servers, or pass \`--trust\`.`,
  "name-to-come": ({ name }) =>
    `A check names \`${name}\`, which no variant has yet. A server must announce it during the run, or a learner add it.`,
  "script-failed": ({ reason, logs }) =>
    `The check's script failed: ${reason}.${logs.length > 0 ? ` It logged: ${logs.join(" | ")}` : ""}`,
  "script-limit": ({ tool, limit }) =>
    `The script of ${tool} reached Établi's limit of ${SCRIPT_LIMITS[limit]}, so the run is not scored. Look for a loop that never ends, or have it refuse arguments that ask for too much.`,
  "judge-failed": ({ model, cause }) => `The judge, ${model}, gave no verdict. ${wordProblem(problems, cause)}`,
  "no-verdict": ({ reply }) => `It replied ${JSON.stringify(reply)}. Choose another model as the judge.`,
  "not-judged": () => "The reply is kept, but its checks were not finished. Run the bench again to finish them.",
  "call-refused": ({ tool }) =>
    `The call to \`${tool}\` was not allowed, so this run is not scored. Run again and allow it, or pass \`--trust\` (to Playwright, \`trust: true\`).`,
  "inside-word": ({ variant, passes, parts }) =>
    `${passes === 1 ? "1 pass" : `${passes} passes`} of "${variant}" found the expected text only inside a longer word (${list(parts)}). For whole words, use the check \`states\`.`,
  "not-of-kind": ({ answer, kind }) =>
    `The manifest says that answers are of the kind \`${kind}\`, and "${answer}" is not. Correct it, or remove \`kind\`.`,
  "not-a-label": ({ answer, labels }) =>
    `"${answer}" is not among the manifest's labels: ${list(labels)}. Correct it, or add it to them.`,
  "answer-not-alone": ({ columns }) =>
    `Each reply must be JSON with the fields ${list(columns)}. To check the answer in plain text, make the other columns variables, or remove them.`,
  "long-answers": ({ cases, words }) =>
    `${cases === 1 ? "1 case expects" : `${cases} cases expect`} an answer of over ${words} words, which a right reply will hardly repeat, so most runs will be unsure. Shorten it to what matters, or use the check \`rubric\`.`,
  "ambiguous-date": ({ column, value }) =>
    `\`${column}\` has ${value}, and the column does not show whether the day or the month comes first. Write its dates as YYYY-MM-DD.`,
  "ambiguous-number": ({ column, value }) =>
    `\`${column}\` has ${value}, and the column does not show whether that is thousands or decimals. Write thousands with no separator, and give decimals a fourth digit.`,
  "formula-error": ({ row, column, value }) =>
    `In case ${row}, \`${column}\` has ${value}: a formula that gave no value. Open the sheet in a spreadsheet, mend any error, and save it.`,
  "no-header": () =>
    "The first line looks like a case. Add a line above it that names the columns, one of them `input`.",
  "several-lists": ({ keys }) => `Several lists of this file could be the cases: ${list(keys)}. Keep one.`,
  "no-such-date": ({ value }) => `There is no such date as ${value}. Write it as YYYY-MM-DD.`,
  "unnamed-column": ({ column }) =>
    `Column ${column} has a value here, and no name in the header. Name it, or delete it.`,

  recognised: ({ format }) => `Read as ${FORMATS[format]}.`,
  "foreign-cases": () =>
    "These cases are in another tool's format, and are only read. Convert them under Cases to edit them.",
  "left-out": ({ names, cases, skipped }) =>
    `There is no equivalent here for ${list(names)}, in ${cases === 1 ? "1 case" : `${cases} cases`}.${skipped > 0 ? ` ${skipped} with no other check ${skipped === 1 ? "is" : "are"} not run.` : " Their other checks count."}`,
  "from-promptfoo": ({ leftOut }) =>
    `This lab was made of a promptfoo configuration.${leftOut.length > 0 ? ` Left out: ${list(leftOut)}.` : ""}`,
  "no-prompts": ({ leftOut }) =>
    `No prompt can be read here (left out: ${list(leftOut)}). Open the whole folder, with its prompt files, and keep to plain {{variables}}.`,
  "no-question": () => "This conversation has no message of the user to ask from.",
  "value-in-file": () =>
    "A value here is a `file://`. Open the promptfoo configuration that it belongs to, or write the value in.",
  "bad-document": ({ path, why }) => `${path} ${BAD_DOCUMENTS[why]}`,
  "one-at-a-time": ({ path }) => `${path} is left out, since it would make a lab of its own. Drop it alone.`,
  "second-sheet": ({ path }) =>
    `${path || "What you pasted"} is left out, since a lab begins with one sheet. Remove the other, or add these rows to the lab later.`,
  "too-many-pages": ({ path, limit }) => `${path} has more than ${limit} pages. Keep those that matter.`,
  "text-too-long": ({ path, limit }) =>
    `${path} has more than ${limit.toLocaleString("en-GB")} characters. Keep the part that matters.`,
  "bad-workbook": ({ path }) =>
    `${path} is not an Excel workbook, or is damaged or has a password. Save it again as .xlsx or CSV.`,
  "several-sheets": ({ path, sheets }) =>
    `Several sheets of ${path} could be the cases: ${list(sheets)}. Keep one, or save it as CSV.`,
  "workbook-kept": ({ path }) =>
    `${path} is a workbook, which Établi reads and never writes. Change it in your spreadsheet.`,
  "cut-at-hash": ({ cut }) =>
    `YAML takes \`${cut}\` for a comment, so it is cut off. If it is part of the text, put the whole text in quotes.`,
  "bad-file-name": ({ path, why }) => `${path} cannot be the name of a file: ${BAD_NAMES[why]}.`,
  "file-name-taken": ({ path, other }) =>
    `${path === other ? `${path} exists already` : `${path} cannot be used beside ${other}`}. Choose another name.`,
  "accepts-everything": () =>
    "This schema accepts every JSON object, so it checks nothing. Look for a missing or misspelt `properties` or `required` at its top.",
  "unjudged-keyword": ({ keyword }) =>
    `The validator may misjudge this use of \`${keyword}\`, or not check it. Say it with simpler keywords.`,
  "bare-parameters": ({ tool, meant }) =>
    `The parameters of ${tool} are not inside \`properties\`, so any call would pass. Write: \`${meant}\``,

  "schema-invalid": ({ detail }) => `This is not a valid JSON Schema: ${detail}.`,
  "schema-endless": () =>
    "The validator goes round this schema's references without end. Replace each `$dynamicRef` by a `$ref`, and check that no `$ref` leads straight back to itself.",
  "schema-dialect": ({ dialect }) => `\`$schema\` is ${dialect}. Use draft-07 or 2020-12, or leave it out.`,
  "unsafe-escape": ({ escape, instead }) =>
    `llama-server and Ollama cannot enforce a pattern with \`${escape}\`, and ${OLDER}. ${equivalent(instead) ?? "List the characters in brackets instead."}`,
  "unsafe-group": ({ group, instead }) =>
    `\`${group}\` in an enforced pattern crashes Ollama before 0.30. ${equivalent(instead) ?? "No local engine enforces it: write plain groups `(…)` and classes `[…]`, or validate without enforcing."}`,
  "unsafe-repeat": ({ keyword, limit }) =>
    `llama-server and Ollama cannot enforce a \`${keyword}\` of ${limit} or more, and ${OLDER}. Write ${limit - 1} or less instead, or leave it out.`,
  "unanchored-pattern": () =>
    "llama-server and Ollama cannot enforce a pattern without `^` and `$`, and older versions refuse it. Describe the whole text between the two, or validate without enforcing.",
  "validation-timeout": ({ seconds }) =>
    `Validation took more than ${seconds} s, or the browser gave up on a pattern. Simplify the patterns, above all nested repeats such as (a+)+.`,
  "worker-failed": ({ detail }) => `A background worker failed (${detail}). Try again, or reload.`,

  "unknown-server": ({ name, known }) => `There is no server "${name}" under \`mcpServers\`. There is: ${list(known)}.`,
  "no-servers": () =>
    `There is no server in this. Paste its \`mcpServers\` configuration in JSON or YAML, the line that starts it, such as \`npx …\`, or its address.`,
  "needs-shell": ({ word }) =>
    `No shell reads a server's line, so \`${word}\` cannot work in it. Take it out, or put the line in a script.`,
  "server-sse": () =>
    `The old HTTP+SSE transport is not supported. Most servers also offer Streamable HTTP, at an address that ends in /mcp.`,
  "server-variable": ({ server, name }) =>
    `The server "${server}" needs a value for \`${name}\`. Give it under Servers, or on the command line in the environment.`,
  "server-unapproved": ({ server, source }) =>
    `The server "${server}" is not approved: \`${source}\`. If you trust it, start it under Servers, or pass \`--trust\` (to Playwright, \`trust: true\`).`,
  "server-stopped": ({ server }) => `The server "${server}" was stopped or removed. Run again.`,
  "server-changed": ({ server }) =>
    `The script or the data of the server "${server}" changed while it was in use, so runs would no longer start alike. Run again.`,
  "changes-last": ({ server, reason, what }) =>
    `What the tools of "${server}" change will last. Runs act on a copy of the lab, but its data may be elsewhere, since ${
      {
        address: `it may reach another system, through \`${what}\``,
        script: `\`${what}\` is outside the lab`,
        setting: `it uses \`${what}\`, which is outside the lab`,
        program: `\`${what}\` starts a program that is not in the lab`,
        "too-large": "the lab's folder is too large to copy",
        "no-start": "it does not start in one",
      }[reason]
    }.`,
  "not-repeated": ({ server }) =>
    `The data of "${server}" may not be as this conversation left it. Its earlier calls were not made again, since their changes would last.`,
  "reset-failed": ({ server, step, detail }) => `The reset of "${server}" failed at \`${step}\`: ${detail}`,
  "state-leaked": ({ tool }) =>
    `State leaked between runs: \`${tool}\` shows that two runs of a case did not start alike, so neither is scored. Bring the server and its data into the lab, or give it a \`reset\`.`,
  "checks-no-result": ({ tool, keys }) =>
    `\`afterwards\` does not say what \`${tool}\` must give. Add one of: ${keys.join(", ")}.`,
  "cannot-look": ({ tool, variant }) =>
    `\`afterwards\` calls \`${tool}\`, which the variant "${variant}" does not have. Give it that tool, which \`describe\` can hide from the model.`,
  "look-invalid": ({ tool, detail }) => `\`afterwards\` cannot call \`${tool}\` with these \`args\`: ${detail}`,
  "stood-in": ({ tool }) =>
    `A fixed text stood in for \`${tool}\`, so nothing was changed and \`afterwards\` cannot score this run. Check it with \`calls\`, or remove the stand-in.`,
  "look-refused": ({ tool }) =>
    `\`afterwards\` calls \`${tool}\`, which does not claim to be read-only and was not approved, so the run is not scored.`,
  "no-bridge": ({ lacksToken }) =>
    lacksToken
      ? "To launch a program, this browser needs the access token. Open the whole address that `etabli` printed in the terminal."
      : `A web page cannot launch a program, and this copy has no bridge to do it. Start Établi on your computer with \`npm start\`, and open this lab there with Share.`,
  "command-not-found": ({ command, path }) =>
    `The command \`${command}\` was not found.${/\s/.test(command) ? " Put only the program in `command`, and the rest in `args`." : " Install it, or give its full path. If nvm or a virtual environment provides it, start Établi from a terminal where it works."} PATH was \`${path}\`.`,
  "command-refused": ({ command, detail }) =>
    `\`${command}\` cannot be launched (${detail}). For a script, make its interpreter the \`command\`.`,
  "copy-failed": ({ detail }) =>
    `The lab could not be copied for this run (${detail}), so its server was not started. Check that the temporary folder has room.`,
  "cannot-bring": ({ why, what }) =>
    `The server cannot be brought into the lab. ${
      {
        "named-in-script": `Its code names a place outside (${what}). Have it take that path from a setting, or keep the file beside the script.`,
        "no-interpreter": `A lab's files cannot be executable. Make the interpreter of ${what} the \`command\`.`,
        dependencies: `Its packages could not be installed away from ${what}. Make its environment's Python the \`command\`.`,
        secret: `${what} seems to hold a key or a password, and labs get shared. Move that to a variable.`,
        "file-name": `A lab cannot hold ${what} under that name. Rename it.`,
        nothing: `There is no file to bring from ${what}.`,
      }[why]
    }`,
  "folder-missing": ({ folder }) =>
    `The server is to run in the folder ${folder}, which does not exist. Check \`cwd\`.`,
  "server-exited": ({ server, status, stderr, lacksNode }) =>
    `The server "${server}" exited with ${status}.${lacksNode ? " Its script did not find node, as happens with nvm: make node's full path the `command`." : ""} ${stderr ? `It last wrote:\n${stderr}` : "It wrote nothing. Check that the command starts an MCP server over stdio."}`,
  "server-noise": ({ server, noise }) =>
    `The server "${server}" printed \`${noise}\` on standard output, which is only for JSON-RPC, and no reply got through. Print to standard error instead.`,
  "server-silent": ({ server, seconds, stderr }) =>
    `The server "${server}" did not answer in ${seconds} s. Check that it speaks MCP this way, or raise the timeout.${stderr && ` It last wrote:\n${stderr}`}`,
  "server-unreachable": ({ server, address, cause }) =>
    /CERT|SSL|TLS|SIGNATURE/.test(cause)
      ? `The certificate of ${address} is not trusted (${cause}). Name its authority in \`NODE_EXTRA_CA_CERTS\`, or check the address.`
      : `Nothing answers at ${address}${cause && ` (${cause})`}. Start the server "${server}", or check its address.`,
  "server-cors": ({ server, address }) =>
    `The server "${server}" is running at ${address}, but its CORS settings refuse this page. Allow the page there, or start Établi with \`npm start\`, whose bridge needs no CORS.`,
  "server-status": ({ server, status, detail }) =>
    `The server "${server}" answered with status ${status}. ${status === 401 || status === 403 ? "Give it a key under `headers`; signing in through OAuth is not supported" : "Check its address, which usually ends in /mcp"}. (${detail})`,
  "server-failed": ({ server, detail }) => `The request to the server "${server}" failed: ${detail}`,
  "message-too-large": ({ megabytes }) =>
    `The server sent a message over the limit of ${megabytes} MB, and was stopped.`,
  "tools-changed": ({ server, tools }) =>
    `Since you approved "${server}", these tools are new or changed: ${list(tools)}. Read them under Servers, in Trust.`,
  "hidden-characters": ({ tool, count, codes }) =>
    `${tool} holds ${count} invisible character(s) (${codes.join(", ")}), which the model reads and you do not. They can hide instructions.`,
  "no-skills": ({ folder }) => `There is no NAME/SKILL.md in ${folder}, so no skill is offered.`,
  "skill-no-header": () => `A skill starts with its \`name\` and \`description\`, between two lines of \`---\`.`,
  "skill-name": ({ folder }) =>
    `Other hosts want \`name\` to be the folder's, "${folder}", in lower-case letters from a to z, digits and single hyphens, 64 at most.`,
  "skill-description": ({ limit }) =>
    `The description is all that the model sees when it chooses. Say what the skill does and when to use it, in ${limit} characters at most.`,
  "skill-empty": () => "This skill has no instructions under its header.",
  "skill-not-for-models": () => "The model is not offered this skill, because it has `disable-model-invocation: true`.",
  "skill-left-out": ({ cause }) => `This skill is left out. ${wordProblem(problems, cause)}`,
  "skill-too-long": ({ name, tokens, contextSize }) =>
    `The skill "${name}" has about ${tokens} tokens, and with the prompt cannot fit a context of ${contextSize}. A run that loads it will overflow. Give the engine a larger context, or move parts of the skill to other files in its folder.`,
  "tool-left-out": ({ server, tool, cause }) =>
    `The tool "${tool}" of the server "${server}" is left out. ${wordProblem(problems, cause)}`,
  "result-off-schema": ({ server, tool, error }) =>
    `A result of \`${tool}\` breaks its own \`outputSchema\`: ${error ? schemaError(error) : "it has no `structuredContent`"}. It was passed on, but other hosts may refuse it. Correct the server \`${server}\`.`,
  "question-declined": ({ server, message }) =>
    `The server "${server}" asked "${message}". A bench has no one to ask, so it declined. In Run you can answer.`,
  "cannot-embed": () =>
    "This browser cannot run a model: that needs WebAssembly with JSPI and 64-bit memory, as in a recent Chrome or Edge. Use one of those, or install an engine.",
  "not-gguf": ({ name }) =>
    `${name} is not a GGUF model. An address must lead to the file itself, not to a page about it.`,
  "download-cut": ({ address }) =>
    `The download of ${address} broke off, and nothing was kept. Check the network, and try again.`,
  "engine-not-loaded": ({ detail }) =>
    `The engine's own files could not be loaded (${detail}). Check the network and reload the page, or use Ollama.`,
  "model-not-loaded": ({ name, detail }) =>
    `${name} could not be loaded${detail && ` (${detail})`}. It may be damaged, or too large for a browser; try a smaller one, or Ollama.`,
  "bad-address": ({ address }) => `"${address}" is not an address. Write it like localhost:9931.`,
  "address-has-secret": () => "The address holds a user name or a password. Give the key separately.",
  "bad-key": () => "The API key holds a line break or a character that a header cannot carry. Copy it again.",
  "no-engine": ({ isOverHttp }) =>
    `No engine answers on ports 9931, 8080 or 11434. ${START}, or give an address.${isOverHttp ? OVER_HTTP : ""}`,
  "unknown-engine": ({ name }) =>
    `There is no connection named "${name}". Add it in the engine menu, or with \`--engine ${name}=URL\`.`,
  unreachable: ({ address, isOverHttp }) =>
    `Nothing is running at ${address}. ${START}, or check the address.${isOverHttp ? OVER_HTTP : ""}`,
  "connection-broken": ({ address, detail }) =>
    `Something is running at ${address}, but the connection to it failed${detail && ` (${detail})`}. It may be restarting or overloaded; try again, and see its log.`,
  "origin-refused": ({ address, origin }) =>
    `${address} is running, but refuses this page's origin. Restart Ollama with \`OLLAMA_ORIGINS=${origin} ollama serve\` (in PowerShell, \`$env:OLLAMA_ORIGINS="${origin}"; ollama serve\`). On another server, allow ${origin} in its CORS settings.`,
  "permission-denied": ({ address }) =>
    `The browser does not let this page reach ${address}. Open the site settings, left of the address bar, and allow local network access.`,
  "mixed-content": ({ address }) =>
    `The browser does not let an https page call ${address}. Use an https address or, for an engine on this machine, Chrome or Firefox; or run Établi locally with \`npm start\`.`,
  "not-an-engine": ({ address }) =>
    `Something answers at ${address}, but not as llama-server, Ollama or an OpenAI-compatible API. Check the port, or give the whole endpoint, ending in /chat/completions.`,
  "wrong-key": ({ sent }) =>
    `${sent ? "The engine refused the API key" : "The engine needs an API key"}. Give the one that it was started with (\`--api-key\`), in the engine menu or in \`ETABLI_API_KEY\` with \`--engine URL\`, or \`ETABLI_API_KEY_NAME\` with \`--engine NAME=URL\`.`,
  loading: () => "The engine is still loading its model. Wait a moment.",
  "no-models": ({ api }) =>
    api === "ollama"
      ? "Ollama has no model yet. Get one, such as `ollama pull qwen3:1.7b`."
      : "The engine lists no model. Name the one to use.",
  "model-changed": ({ model, now }) =>
    `The engine was restarted with ${now} in place of ${model}, so this reply is not kept. Run again.`,
  "run-too-long": ({ minutes }) =>
    `The run went past the limit of ${minutes} minutes, and was ended. Lower \`maxTokens\`, or use a faster engine.`,
  "only-cloud-models": ({ known }) =>
    `The engine has only cloud models (${list(known)}), which send your text off this machine. Choose one by name if you accept that, or get a local model.`,
  "model-named-twice": ({ model }) => `"${model}" is named twice among the models to compare. Name each once.`,
  "unknown-model": ({ model, api, known }) =>
    `The engine has no model "${model}". ${api === "ollama" ? `Get it with \`ollama pull ${model}\`, or choose` : "Choose"} another${known.length > 0 ? `: ${list(known)}` : ""}.`,
  timeout: ({ seconds }) =>
    `The engine was silent for ${seconds} s. It may be busy or stuck; for a slow model, raise the timeout.`,
  "http-error": ({ status, detail }) =>
    `The engine answered with status ${status}${detail ? `: ${detail}` : ". See its log."}`,
  "stream-cut": () =>
    "The stream stopped before its end marker, so this is not a reply. The engine crashed, or cut a model that kept repeating itself; see its log.",
  "stream-error": ({ detail }) => `The engine failed in the middle of its reply: ${detail}`,
  "stream-garbled": ({ excerpt }) =>
    `The engine sent something that is not part of a chat reply: \`${excerpt}\`. Check the address and the kind of API.`,
  "reply-too-large": ({ megabytes }) => `The reply is over the limit of ${megabytes} MB. Lower \`maxTokens\`.`,
  "context-overflow": ({ detail }) => `The request does not fit the model's context: ${detail}`,

  "grammar-syntax": ({ found }) =>
    `${found ? `This is not valid GBNF, near \`${found}\`` : "The rule ends too early: a quote or a bracket is not closed"}. A rule is \`name ::= …\`, with only letters, digits and - in its name.`,
  "grammar-undefined": ({ name }) => `The grammar has no rule \`${name}\`. Add \`${name} ::= …\`.`,
  "grammar-recursion": ({ name }) =>
    `The rule \`${name}\` can start with itself, which llama.cpp refuses. Write the repetition with * or +.`,

  "example-breaks-schema": ({ error }) =>
    `This example breaks the schema, and the model will copy it: ${schemaError(error)}.`,
  "misspelt-keyword": ({ keyword, meant }) =>
    `\`${keyword}\` is not a JSON Schema keyword, so it does nothing. Did you mean \`${meant}\`?`,
  "unenforced-keyword": ({ keyword }) =>
    `llama-server and Ollama do not enforce \`${keyword}\` here. It is still validated; say the rule in the prompt too.`,
  "stripped-keyword": ({ keyword }) =>
    `Ollama removes \`${keyword}\` before the model sees this tool. It is still validated; say the rule in the description too.`,
  "thin-description": ({ tool, words }) =>
    `${tool} has ${words === 0 ? "no" : "a one-word"} description. Say what it does, when to pick it, and what it gives back.`,
  "undescribed-parameter": ({ tool, name }) =>
    `The parameter \`${name}\` of ${tool} has no description, so the model has only its name to go by.`,
  "stock-wish": ({ wish }) => `No case could test "${wish}". Say what a good reply has instead.`,

  "keywords-ignored": ({ keywords, engine }) =>
    `The schema was to be enforced, but ${engine} let a reply break \`${keywords.join("`, `")}\`.`,
  "setting-ignored": ({ setting, engine }) =>
    `${engine} does not honour \`${setting}\` here, so the setting had no effect.`,
  "whole-replies": ({ engine }) =>
    `${engine} cannot be asked for the values alone, so it writes whole replies in spite of \`decide\`.`,
  "nothing-to-decide": () =>
    "The model writes whole replies. `decide` needs an enforced schema whose fields are all required enums or booleans, and no thinking.",
  "template-drops-tools": () =>
    "This model's chat template has no place for tools, so the model never sees them. Use a model that calls tools, or start llama-server with `--jinja --chat-template-file`.",
  "template-drops-calls": ({ model }) =>
    `The chat template of ${model} has no place for a tool call, so every call will come back as text. Start llama-server with \`--chat-template-file\` and a template that has one. For SmolLM3, take \`models/templates/Qwen-Qwen3-0.6B.jinja\` from llama.cpp.`,
  "thinks-by-level": ({ model, level }) =>
    `${model} cannot stop thinking, so it was asked for its lowest level, "${level}". Its reasoning counts towards the token limit.`,
  "model-unapproved": ({ model, engine }) =>
    `This lab chooses ${model} on ${engine}, which may cost money or send your data elsewhere. It is sent nothing until you have allowed it.`,
  "leaves-machine": ({ model }) => `${model} is a cloud model: prompts, cases and tool results leave this machine.`,
  "keys-reordered": ({ first, second, engine }) =>
    `The schema has \`${first}\` before \`${second}\`, but on ${engine} the model wrote \`${second}\` first. Newer Ollama sorts keys by name: if the order matters, rename them so that it is alphabetical.`,
  "schema-not-strict": ({ engine, detail }) =>
    `${engine} refused to enforce this schema, so it got it only as a hint. Replies are still validated. It said: ${detail}`,
  "repeats-at-zero": ({ variant }) =>
    `"${variant}" repeats at temperature 0, so its repeats should all be the same. Raise the temperature to measure variation.`,
  "expected-forbidden": ({ field, value }) =>
    `The schema does not allow ${value} for \`${field}\`, so no reply can pass this case.`,
  "no-recording": () =>
    "There is no recording of this request. A changed prompt, tool, setting or input needs a live model.",
  "not-a-recording": () =>
    "This is not a recording. Make one with `etabli bench --record`, or with Export in the bench.",
  "other-model-recorded": ({ model, known }) =>
    `The recording is of ${list(known)}, not of "${model}". Another model needs a live engine.`,
  "baseline-unscored": ({ variant }) =>
    `The baseline has no scored run of "${variant}", so it would guard nothing. Make a new one.`,
  "baseline-gap": ({ variant, cases }) =>
    `The baseline has no result of "${variant}" for ${cases} case(s), and does not guard those.`,
  "baseline-unrelated": ({ known }) => `The baseline has no variant in common with this run. It has: ${list(known)}.`,
  "baseline-cases-differ": ({ missing, edited }) =>
    `The baseline is about other cases. Missing now: ${list(missing)}. Edited since: ${list(edited)}. If that is meant, make a new baseline with \`--json\`.`,
  "too-few-to-tune": ({ least }) =>
    `Improve needs at least ${least} different inputs, so that some can be held out. Add cases.`,
  "budget-too-small": ({ least }) => `On this lab, Improve needs a budget of at least ${least} model calls.`,
  "no-room-for-examples": () =>
    "The context has no room for an example beside the longest case and the reply. Lower `maxTokens`, or give the model a larger context.",
  "no-examples": () =>
    "No case could be made into an example. An example needs an answer that its case states, or that the model gets right within the budget, and must not depend on its own history or on a variable in the system prompt.",
  "source-changed": ({ variant }) => `“${variant}” has changed meanwhile, so no variant was made from it.`,
  "concurrency-lowered": ({ to }) =>
    `The requests overflowed the context that the engine's slots share. They are sent again, ${to} at a time. A larger context (\`-c\`) allows more.`,
  "nothing-to-ablate": ({ variant }) =>
    `"${variant}" has no system prompt and no tool description, so there is nothing to remove.`,
  "engine-gone": ({ left }) => `The engine stopped answering, so the bench ended early. Runs not made: ${left}.`,
  "calls-unseen": ({ of, checks }) =>
    (of === "command"
      ? "None of the program's calls came through Établi, so its tools and its tokens were not seen. It may have a `base_url` of its own, which wins over OPENAI_BASE_URL: leave that argument out."
      : "The function returned no `calls`, so its tools were not seen. Return `{reply, calls: [{tool, args}]}`.") +
    (checks.length > 0 ? ` These checks are not scored: ${list(checks)}.` : ""),
  "effects-unseen": ({ checks }) =>
    `Établi cannot look at what the program's own tools changed, so these checks are not scored: ${list(checks)}.`,
  "command-in-conversation": () =>
    "This case is a conversation, and a command gets one input. Bench it on a lab without such cases, or give the `bench` function a `program`, which also gets the history.",
  "program-unstarted": ({ command, detail }) =>
    `\`${command}\` could not be started (${detail}). ${detail === "E2BIG" ? "The input is too long for an argument: use the `bench` function." : "Check its name, and put a script's interpreter before it, as in `python loop.py`."}`,
  "call-too-large": ({ megabytes }) => `This call was relayed, but is not shown: it is over ${megabytes} MB.`,
  unexpected: ({ detail }) => `Établi met an error of its own: ${detail}`,
};
