// An oxlint plugin that keeps imports going one way.
import { dirname, relative, resolve, sep } from "node:path";

/** A folder of `src/` imports only from those above it. The folders of one `*` import nothing from each other. */
const FOLDERS = [
  "programs",

  "core/base",
  "core/schema",
  "core/files",
  "core/answers",
  "core/checks",
  "core/cases",
  "core/marks",
  "core/lab",
  "core/edits",
  "core/sheets",
  "core/exchange",
  "core/engines",
  "core/mcp",
  "core/tools",
  "core/run/findings",
  "core/run",
  "core/watch",
  "core/score",
  "core/recordings",
  "core/bench",
  "core/report",
  "core/reading",
  "core/job",
  "core/drafts",
  "core/explain",
  "core/improve",
  "core/grading",
  "core/lint",
  "core/export",
  "core/start",

  "messages/format",
  "messages/en",
  "messages/fr",
  "messages",
  "messages/documents",

  "display",
  "display/report",

  "node/host",
  "node/server",
  "node/commands",
  "node",

  "app/platform",
  "app/platform/workers",
  "app/state",
  "app/state/stage",
  "app/state/session",
  "app/state/library",
  "app/ui",
  "app/views",
  "app/views/stage",
  "app/parts",
  "app/parts/forms",
  "app/parts/lane",
  "app/panels/*",
  "app/shell",
  "app",
];

const SOURCE = resolve(import.meta.dirname, "../src");

const folderOf = (file) => relative(SOURCE, dirname(file)).replaceAll(sep, "/");
const placeOf = (folder) => FOLDERS.findIndex((entry) => [folder, folder.replace(/[^/]+$/, "*")].includes(entry));

function create(context) {
  const own = folderOf(context.filename);
  if (placeOf(own) < 0) {
    const message = `Give src/${own} its place in the list of scripts/folder-order.js.`;
    return { Program: (node) => context.report({ node, message }) };
  }
  function check({ source }) {
    const path = source?.value ?? source?.quasis?.map(({ value }) => value.cooked).join("*");
    if (!path?.startsWith(".")) return;
    const other = folderOf(resolve(dirname(context.filename), path));
    if (other === own || other.startsWith("..") || (placeOf(other) >= 0 && placeOf(other) < placeOf(own))) return;
    const message = `src/${own} may not import from src/${other}, which is not above it in scripts/folder-order.js.`;
    context.report({ node: source, message });
  }
  return {
    ImportDeclaration: check,
    ImportExpression: check,
    TSImportType: check,
    ExportNamedDeclaration: check,
    ExportAllDeclaration: check,
  };
}

export default { meta: { name: "etabli" }, rules: { "folder-order": { create } } };
