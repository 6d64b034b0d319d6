// What can be done about a run that has been read.
import { useState } from "react";
import type { BenchView } from "../../../core/bench/model-axis";
import type { StoredResult } from "../../../core/bench/results";
import { saidIn } from "../../../core/cases/marks";
import type { Case } from "../../../core/cases/task";
import { isMarkable, markKey } from "../../../core/reading/queue";
import { eventsOf, type Run } from "../../../core/run/events";
import { letterOf } from "../../../display/badges";
import { FindOut } from "../../parts/FindOut";
import { ExampleDialog, useExpectReply } from "../../parts/forms/reply-actions";
import { useLabView, useSession } from "../../parts/session";
import { prefer } from "../../state/preferences";
import { newId } from "../../state/saving";
import { useWords } from "../../ui/page-hooks";

interface CaseActionsProps {
  view: BenchView;
  case: Case;
  stored: StoredResult;
  run: (Run & { schemaText: string }) | null | undefined;
  isSeen: boolean;
}

export function CaseActions({ view, case: task, stored, run, isSeen }: CaseActionsProps) {
  const t = useWords();
  const { runs, reading, screen, stage } = useSession();
  const labView = useLabView();
  const [isExample, setExample] = useState(false);
  const { result } = stored;
  const name = view.axes?.variant ?? view.spec.name;
  const variant = labView.variants.find(({ spec }) => spec.name === name)?.read?.variant;
  const given = eventsOf(run?.events ?? [], "started")[0]?.messages ?? [];
  const expect = useExpectReply(task, result);

  function edit(): void {
    screen.setState({ editedCase: task.row });
    prefer({ view: "cases" });
  }

  function mark(): void {
    // Of copies, the first stands for all.
    const { id } = labView.cases.cases.find(({ unmarkedHash }) => unmarkedHash === task.unmarkedHash) ?? task;
    reading.show({ topic: result.unsure ? "unsure" : "each", at: { id, key: markKey(saidIn(result)) } });
  }

  function watch(): void {
    if (!run || !variant) return;
    const { events, exchanges, schemaText } = run;
    const { variantHash, engine, model, setup, address } = stored;
    const origin = { variantHash, engine, model, setup, address };
    const stageRun = {
      id: newId(),
      variant: { ...variant, schemaText },
      ...origin,
      events,
      exchanges,
      score: result,
      task,
      parent: null,
      continues: false,
      given: given.length,
    };
    runs.adopt(stageRun, task.id);
    screen.setState({ selected: name });
    stage.rewind(stageRun);
    prefer({ tab: "run" });
  }
  return (
    <div className="row wrap case-actions">
      {expect && (
        <button className="button" title={t.review.takeReplyHint} onClick={expect}>
          {t.review.takeReply(letterOf(view.index))}
        </button>
      )}
      <button className="button" onClick={edit}>
        {t.review.editCase}
      </button>
      {run && variant && (
        <>
          {!isSeen && (
            <button className="button" onClick={() => setExample(true)}>
              {t.review.useAsExample}
            </button>
          )}
          <button className="button" title={t.bench.openInRunHint} onClick={watch}>
            {t.bench.openInRun}
          </button>
          <FindOut variant={variant} score={result} given={given} />
        </>
      )}
      {isMarkable(result) && (
        <button className="button" onClick={mark}>
          {t.replies.markThis}
        </button>
      )}
      {isExample && <ExampleDialog from={view} case={task} stored={stored} onClose={() => setExample(false)} />}
    </div>
  );
}
