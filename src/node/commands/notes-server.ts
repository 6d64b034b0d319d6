// The notes tools as an MCP server: a thin layer on the functions that a lab's `builtin` tools run.
import { statSync } from "node:fs";
import { fromJsonSchema, McpServer, ResourceNotFoundError, ResourceTemplate } from "@modelcontextprotocol/server";
import { version } from "../../../package.json";
import type { JsonObject } from "../../core/base/json";
import { cappedResult } from "../../core/base/model-text";
import { attempt, ProblemError } from "../../core/base/problem";
import { errorText } from "../../core/base/text";
import { extensionOf } from "../../core/files/files";
import type { BuiltinName, Notes } from "../../core/lab/notes";
import { runBuiltin } from "../../core/tools/notes";
import { english } from "../host/english";
import { folderSource, realPath } from "../host/folder";
import { EXIT, ExitError } from "../host/terminal";
import { serveMcp } from "../server/serve-mcp";

const EXTENSIONS = ["md", "markdown", "txt", "rst", "org"];
const MOST_LISTED = 500;

const taking = (name: string, description: string) => ({
  type: "object" as const,
  properties: { [name]: { type: "string" as const, description } },
  required: [name],
});

const TOOLS: { name: BuiltinName; description: string[]; schema: Parameters<typeof fromJsonSchema>[0] }[] = [
  {
    name: "search_notes",
    description: [
      "Looks for words inside every note.",
      "Pick this for any question about a topic.",
      "If the user gives a file name, pick read_note instead.",
      'Gives up to five matching lines, or "no match".',
    ],
    schema: taking("query", "One or two key words from the question"),
  },
  {
    name: "read_note",
    description: [
      "Gives the whole text of one note.",
      "Pick this only when the user gives a file name that ends in .md.",
    ],
    schema: taking("name", "The exact file name, with its .md"),
  },
  {
    name: "list_notes",
    description: [
      "Gives the names of all the notes, without their text.",
      "Pick this when the user asks which notes exist, or how many.",
    ],
    schema: { type: "object", properties: {} },
  },
];

/** The notes as they are now. Each is read only if it is asked for, and a link that leads outside is no note. */
function notesIn(folder: string): Notes {
  const source = folderSource(folder);
  const isNote = (path: string) =>
    EXTENSIONS.includes(extensionOf(path)) && attempt(() => statSync(realPath(folder, path)).isFile()).value;
  const names = source.list("").filter(isNote).toSorted();
  return Object.defineProperties(
    {},
    Object.fromEntries(names.map((name) => [name, { enumerable: true, get: () => source.read(name) ?? "" }])),
  );
}

function answer(folder: string, tool: BuiltinName, args: JsonObject): string {
  if (typeof args.name === "string" && /^([/\\]|[a-z]:)|(^|[/\\])\.\.([/\\]|$)/i.test(args.name))
    throw new Error("a note's name cannot be absolute or hold `..`; list_notes gives the names");
  try {
    return cappedResult(runBuiltin(tool, args, notesIn(folder)));
  } catch (error) {
    throw new Error(error instanceof ProblemError ? english.problem(error.problem) : errorText(error), {
      cause: error,
    });
  }
}

function notesServer(folder: string): McpServer {
  const server = new McpServer({ name: "etabli-notes", version });
  for (const { name, description, schema } of TOOLS) {
    server.registerTool(
      name,
      {
        description: description.join("\n"),
        inputSchema: fromJsonSchema<JsonObject>(schema),
        annotations: { readOnlyHint: true, openWorldHint: false },
      },
      (args) => ({ content: [{ type: "text", text: answer(folder, name, args) }] }),
    );
  }
  const list = () => ({
    resources: Object.keys(notesIn(folder))
      .slice(0, MOST_LISTED)
      .map((name) => ({ name, uri: `notes://${encodeURIComponent(name)}` })),
  });
  server.registerResource(
    "note",
    new ResourceTemplate("notes://{name}", { list }),
    { description: "The text of one note", mimeType: "text/markdown" },
    ({ href: uri }, { name }) => {
      try {
        return {
          contents: [
            {
              uri,
              mimeType: "text/markdown",
              text: answer(folder, "read_note", { name: decodeURIComponent(String(name)) }),
            },
          ],
        };
      } catch (error) {
        throw new ResourceNotFoundError(uri, errorText(error));
      }
    },
  );
  server.registerPrompt(
    "answer_from_notes",
    {
      description: "Answers a question from the notes, and names the note.",
      argsSchema: fromJsonSchema<{ question: string }>(taking("question", "What you want to know")),
    },
    ({ question }) => {
      const text = `Search the notes, then answer from what they say and name the note. If they do not say, say so.\n\n${question}`;
      return { messages: [{ role: "user", content: { type: "text", text } }] };
    },
  );
  return server;
}

export async function notesServerCommand(port: number | undefined): Promise<void> {
  const folder = process.env.NOTES_DIR ?? "";
  if (folder === "" || !statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new ExitError(EXIT.usage, `Set NOTES_DIR to a folder of notes${folder && `; ${folder} is not a folder`}.`);
  await serveMcp("notes", () => notesServer(folder), port);
}
