import { useState } from "react";
import { attempt, type Problem } from "../../../core/base/problem";
import { fileText } from "../../../core/exchange/file-text";
import { ProblemNote } from "../../../display/ProblemNote";
import { replaying } from "../../state/engines";
import { FileButton } from "../../ui/controls";
import { useRecording, useWords } from "../../ui/page-hooks";

export function ReplayField() {
  const t = useWords();
  const recording = useRecording();
  const [problem, setProblem] = useState<Problem>();
  async function load(file: File): Promise<void> {
    const text = await fileText(file.name, new Uint8Array(await file.arrayBuffer()));
    const { parseRecording } = await import("../../../core/recordings/read-recording");
    const read = attempt(() => parseRecording(file.name, text));
    setProblem(read.problem);
    replaying.setState(read.value ?? null, true);
  }
  if (recording) {
    return (
      <div className="row">
        <span className="grow">{t.engine.replaying}</span>
        <button className="button" onClick={() => replaying.setState(null, true)}>
          {t.engine.leaveReplay}
        </button>
      </div>
    );
  }
  return (
    <>
      <FileButton label={t.engine.replay} accept=".json" onPick={(files) => void load(files[0]!)} />
      {problem && <ProblemNote problem={problem} />}
    </>
  );
}
