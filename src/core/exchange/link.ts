// A lab in a URL's fragment, which no server sees: `#lab=1.` and the deflated JSON of `[manifest, [[path, text], …]]`.
import { asList, parseJson } from "../base/json";
import { LIMITS } from "../base/limits";
import { fail, ProblemError } from "../base/problem";
import { checkSizes, labPath } from "../files/files";
import type { LabFiles } from "../lab/lab-files";
import { cappedBlob } from "./capped";
import { checkFormat } from "./unpack";

const LINK_VERSION = 1;

export const hasLab = (link: string): boolean => link.includes("#lab=");

export async function labToFragment({ manifest, files }: LabFiles): Promise<string> {
  const json = new Blob([JSON.stringify([manifest, [...files]])]);
  const bytes = await new Response(json.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const length = Math.ceil((bytes.byteLength * 4) / 3);
  if (length > LIMITS.linkCharacters) fail({ code: "link-too-long", length, limit: LIMITS.linkCharacters });
  const base64 = btoa(String.fromCharCode(...new Uint8Array(bytes)));
  return `#lab=${LINK_VERSION}.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

async function inflate(base64: string): Promise<string> {
  try {
    const bytes = Uint8Array.from(atob(base64.replaceAll("-", "+").replaceAll("_", "/")), (each) => each.charCodeAt(0));
    return await (await cappedBlob(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")))).text();
  } catch (error) {
    throw error instanceof ProblemError ? error : new ProblemError({ code: "bad-link" });
  }
}

export async function labFromLink(link: string): Promise<LabFiles> {
  const [, version, data] = /#lab=(\d+)\.([\w-]*)/.exec(link) ?? fail({ code: "bad-link" });
  if (Number(version) > LINK_VERSION) fail({ code: "newer-version", version: Number(version) });
  const [manifest, entries] = asList(parseJson(await inflate(data!)));
  if (asList(entries).length > LIMITS.files) fail({ code: "too-many-files", limit: LIMITS.files });
  const files = new Map<string, string>();
  for (const [path, text] of asList(entries).map(asList)) {
    if (typeof path !== "string" || typeof text !== "string" || labPath(path) === "") fail({ code: "bad-link" });
    files.set(labPath(path), text);
  }
  if (typeof manifest !== "string" || !files.has(manifest) || manifest.includes("/")) fail({ code: "bad-link" });
  checkSizes(files);
  checkFormat({ manifest, files });
  return { manifest, files };
}
