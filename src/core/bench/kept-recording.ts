// The recording that a lab carries, so that it can be shown with no engine.
import { asList, asObject, parseJson } from "../base/json";
import { freePath, withFile, withManifestValue } from "../edits/edit";
import { manifestOf, type LabFiles } from "../lab/lab-files";
import { parseRecording } from "../recordings/read-recording";
import { keyOf } from "../recordings/recording";
import { writeRecording, type RecordedExchange } from "./recorder";

/**
 * Each group replaces what the later ones, and the file as it was, have for the same request of the same variant. The
 * rest stays, so that a demonstration can be recorded one input at a time. Throws if the file is not a recording.
 */
export function withRecorded(start: LabFiles, ...groups: (readonly RecordedExchange[])[]): LabFiles {
  const named = manifestOf(start).recording;
  const path = named ?? freePath(start, "", "recording", "json");
  const text = start.files.get(path);
  if (text !== undefined) parseRecording(path, text);
  const { engine, model, date, exchanges } = asObject(parseJson(text ?? ""));
  const earlier = asList(exchanges).map((each) => ({ engine, model, date, ...asObject(each) }));
  const askedIn = ({ variant, key, request, repeat }: Record<string, unknown>) =>
    JSON.stringify([variant, key ?? keyOf(request, Number(repeat))]);
  const taken = new Set<string>();
  const kept = [...groups, earlier].flatMap((group: readonly object[]) => {
    const fresh = group.filter((each) => !taken.has(askedIn({ ...each })));
    for (const each of fresh) taken.add(askedIn({ ...each }));
    return fresh;
  });
  const lab = named === null ? withManifestValue(start, ["recording"], path) : start;
  return withFile(lab, path, [...writeRecording(kept)].join(""));
}
