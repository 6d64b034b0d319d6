// The recording that a lab carries, so that it can be shown with no engine.
import { asList, asObject, parseJson } from "../base/json";
import { attempt } from "../base/problem";
import { freePath, withFile, withManifestValue } from "../edits/edit";
import { forSharing, hasHome, withoutHomes } from "../edits/for-sharing";
import { manifestOf, type LabFiles } from "../lab/lab-files";
import { parseRecording } from "../recordings/read-recording";
import { keyOf } from "../recordings/recording";
import { writeRecording, type RecordedExchange } from "./recorder";

type Exchange = Record<string, unknown>;

const keyIn = ({ key, request, repeat }: Exchange) => key ?? keyOf(request, Number(repeat));

function exchangesIn(text: string): Exchange[] {
  const { engine, model, date, exchanges } = asObject(parseJson(text));
  return asList(exchanges).map((each) => ({ engine, model, date, ...asObject(each) }));
}

/**
 * Each group replaces what the later ones, and the file as it was, have for the same request of the same variant. The
 * rest stays, so that a demonstration can be recorded one input at a time. Throws if the file is not a recording.
 */
export function withRecorded(start: LabFiles, ...groups: (readonly RecordedExchange[])[]): LabFiles {
  const named = manifestOf(start).recording;
  const path = named ?? freePath(start, "", "recording", "json");
  const text = start.files.get(path);
  if (text !== undefined) parseRecording(path, text);
  const askedIn = (exchange: Exchange) => JSON.stringify([exchange.variant, keyIn(exchange)]);
  const taken = new Set<string>();
  const kept = [...groups, exchangesIn(text ?? "")].flatMap((group: readonly object[]) => {
    const fresh = group.filter((each) => !taken.has(askedIn({ ...each })));
    for (const each of fresh) taken.add(askedIn({ ...each }));
    return fresh;
  });
  const lab = named === null ? withManifestValue(start, ["recording"], path) : start;
  return withFile(lab, path, [...writeRecording(kept)].join(""));
}

/** `forSharing`, and its recording's requests too. Each keeps the key that it had, so the recording plays as before. */
export function forSharingWithRecording(start: LabFiles): LabFiles {
  const lab = forSharing(start);
  const path = attempt(() => manifestOf(lab).recording).value ?? "";
  const text = lab.files.get(path) ?? "";
  if (!hasHome(text) || attempt(() => parseRecording(path, text)).problem) return lab;
  const exchanges = exchangesIn(text).map((each) => ({
    ...each,
    key: keyIn(each),
    request: withoutHomes(each.request ?? null),
  }));
  return withFile(lab, path, [...writeRecording(exchanges)].join(""));
}
