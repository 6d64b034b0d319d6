// Writes the types of the package's entries to dist/types/, from the source. What has a type of a bundled library is
// marked `@internal` there, and left out: users do not install those libraries.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

const ROOT = resolve(import.meta.dirname, "..");
const OUT = join(ROOT, "dist/types");
const { exports } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));

execFileSync(process.execPath, [join(ROOT, "node_modules/typescript/bin/tsc"), "-p", "tsconfig.types.json"], {
  cwd: ROOT,
  stdio: "inherit",
});

// A set visits what is added to it on the way.
const reached = new Set(Object.values(exports).flatMap(({ types }) => (types ? resolve(ROOT, types) : [])));
for (const file of reached) {
  // Node's own way to resolve a module needs the extension, and a user's project may follow it.
  const text = readFileSync(file, "utf8")
    .replace(/^import "[^"]+";\n/gm, "")
    .replace(/(from |import\()"(\.[^"]+)"/g, (_, before, path) => {
      reached.add(resolve(dirname(file), `${path}.d.ts`));
      return `${before}"${path}.js"`;
    });
  writeFileSync(file, text);
}
for (const path of readdirSync(OUT, { recursive: true }))
  if (path.endsWith(".d.ts") && !reached.has(join(OUT, path))) rmSync(join(OUT, path));
