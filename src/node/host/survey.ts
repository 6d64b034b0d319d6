// Whether a copy of the lab holds a server and its data.
import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { basename, join, relative, sep } from "node:path";
import { isManifest } from "../../core/lab/discover";
import { scriptsOf, type Command } from "../../core/lab/server-config";
import { BASE64, isSecretFile } from "../../core/lab/server-files";
import type { Outside } from "../../core/lab/server-listing";
import type { Survey } from "../../core/mcp/platform";
import { stampOf } from "./copy-folder";
import { packedIn, treeOf, type Tree } from "./lab-tree";
import { isWithin, namesIn, placeIn, realOf, statsOf, textOf, withSlashes } from "./paths";
import { isRelative, serverNeeds, type Named } from "./server-needs";

/** The last is a run that `--cache` has kept. */
const NO_DATA = /(\.log|-shm|\.base64|\/[\da-f]{16}\/[\da-f]{16}\.json)$/;

const digests = new Map<string, { stamp: string; digest: string }>();
const sha256 = (content: string | Buffer): string => createHash("sha256").update(content).digest("hex");

async function fileDigest(path: string): Promise<string> {
  const stats = statsOf(path);
  if (!stats?.isFile()) return "";
  const [stamp, known] = [stampOf(stats), digests.get(path)];
  if (known?.stamp === stamp) return known.digest;
  const bytes = await readFile(path).catch(() => "");
  const digest = sha256(path.endsWith(BASE64) ? Buffer.from(bytes.toString(), "base64") : bytes);
  digests.set(path, { stamp, digest });
  return digest;
}

/** The files at these places, but for what is the lab's own, and for what changes though the data does not. */
function dataFiles(lab: string, tree: Tree, places: string[]): string[] {
  const manifests = namesIn(lab)
    .filter(isManifest)
    .map((name) => textOf(join(lab, name)))
    .join();
  const isLabs = (name: string) => /^(prompts|cases)\//.test(name) || manifests.includes(name);
  const named = new Set(places.flatMap((place) => [place, tree.get(place)?.kind === "link" ? realOf(place) : place]));
  const folders = [...named].filter((place) => place !== lab && tree.get(place!)?.kind === "folder");
  return [...tree].flatMap(([path, entry]) => {
    if (entry.kind !== "file" || entry.stats.size === 0) return [];
    const file = packedIn(path, (each) => tree.has(each)) ?? path;
    const isData =
      named.has(file.replace(/-wal$/, "")) ||
      (folders.some((folder) => path.startsWith(folder + sep)) && !isLabs(withSlashes(relative(lab, path))));
    return isData && !NO_DATA.test(withSlashes(file)) && !isSecretFile(basename(file)) ? [path] : [];
  });
}

/** `names` are the lab's real path, and then the others that it is known by. */
export async function survey(names: readonly [string, ...string[]], command: Command): Promise<Survey> {
  const [lab] = names;
  const { given, scripts, data, address, ...needs } = serverNeeds(lab, command);
  const flagged = [...needs.flagged, ...(isRelative(command.cwd) ? [] : [{ word: command.cwd, path: command.cwd }])];
  const isInside = (path: string) => placeIn(lab, path) !== undefined;
  // In a file, only the lab's known paths are made to point into the copy.
  const isOutside = ({ word, path, by }: Named) =>
    by && !isRelative(word) ? word.startsWith("~") || !names.some((name) => isWithin(name, path)) : !isInside(path);
  // A script that is only a link has its data beside its real self.
  const away = scripts.map((path) => realOf(path) ?? path).filter((path) => !isInside(path));
  const imported =
    given.some(isOutside) || flagged.some(isOutside) || away.length === 0 ? [] : [relative(lab, away[0]!)];
  const places = data.flatMap((each) => (isOutside(each) ? [] : [placeIn(lab, each.path)!]));
  const isOwn = ({ by }: Named) => by === undefined || isInside(by);
  const isHere = away.length < scripts.length || data.some((each) => isOwn(each) && !isOutside(each));
  const climbs = [...flagged, ...given, ...data.filter(isOwn)].some((each) => isRelative(each.word) && isOutside(each));
  const isMovable = isHere && !climbs && imported.length === 0;
  const tree = isMovable ? treeOf(lab) : undefined;

  const reasons: [Outside["reason"], string | undefined][] = [
    ["too-large", isMovable && !tree ? basename(lab) : undefined],
    ["script", [...flagged, ...given].find(isOutside)?.word ?? imported[0]],
    ["setting", data.find(isOutside)?.word],
    ["address", address],
    ["program", scripts.length === 0 && command.command !== "etabli" ? command.command : undefined],
  ];
  const [outside = null] = reasons.flatMap(([reason, what]) => (what === undefined ? [] : [{ reason, what }]));
  // The core follows the scripts that the command names by a plain path in the lab, and no others.
  const isFollowed = scriptsOf({ ...command, legacy: false }).some((path) => join(lab, path) === scripts[0]);
  const parts: string[] = [];
  for (const path of isFollowed ? away : scripts) parts.push(await fileDigest(path));
  for (const path of tree ? dataFiles(lab, tree, places) : [])
    parts.push(withSlashes(relative(lab, path)).replace(BASE64, ""), await fileDigest(path));
  return { canCopy: tree !== undefined, outside, digest: parts.length > 0 ? sha256(parts.join()).slice(0, 16) : "" };
}
