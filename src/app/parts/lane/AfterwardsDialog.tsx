// Makes an `afterwards` check by pointing at what a tool gives once the run has ended.
import { useMutation } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { asList, asObject, own, type JsonObject } from "../../../core/base/json";
import { toProblem } from "../../../core/base/problem";
import type { Look } from "../../../core/checks/afterwards";
import { schemasByPath } from "../../../core/checks/json-paths";
import { caseFromRuns } from "../../../core/drafts/case-from-run";
import { caseDraft, withCaseDraft, type CaseDraft, type TurnDraft } from "../../../core/edits/case-draft";
import { changesBetween, checksFor, type Change } from "../../../core/explain/changes";
import { lastingChanges } from "../../../core/lab/server-listing";
import { caseName, type Tool } from "../../../core/lab/tools-file";
import { callableTools } from "../../../core/lab/variant";
import { Note, ProblemNote } from "../../../display/ProblemNote";
import { FieldsForm } from "../forms/ValueForm";
import { useLabView, useRunSubject, useSession } from "../session";
import { notify } from "../../state/notices";
import type { StageRun } from "../../state/stage/stage-run";
import { Checkbox, Form } from "../../ui/controls";
import { Dialog } from "../../ui/Dialog";
import { useWords } from "../../ui/page-hooks";
import { Changes } from "../../views/Changes";
import { ResultWell } from "../../views/ToolTurn";

const MOST_ROWS = 200;

/** The book that the run lent is most likely the one to look at. */
function likelyArguments({ parameters }: Tool, chain: readonly StageRun[]): JsonObject {
  const used = Object.assign({}, ...chain.flatMap(({ score }) => score?.calls ?? []).map(({ args }) => asObject(args)));
  return Object.fromEntries(
    Object.entries<JsonObject>(used).filter(([key]) => asList(parameters.required).includes(key)),
  );
}

/** It goes on the last turn, which is where the world now is. */
function withAfterwards(draft: CaseDraft, entry: JsonObject): CaseDraft {
  const added = ({ input, expect }: TurnDraft): TurnDraft => ({
    input,
    expect: { ...expect, afterwards: [own(expect, "afterwards") ?? [], entry].flat() },
  });
  const last = draft.turns.at(-1);
  return last ? { ...draft, turns: draft.turns.with(-1, added(last)) } : { ...draft, ...added(draft) };
}

/** `chain` is a run and those that continue it. With `isOfCase`, it is a run of the case that Run has now. */
export function AfterwardsDialog(props: { chain: readonly StageRun[]; isOfCase: boolean; onClose: () => void }) {
  const { chain, isOfCase, onClose } = props;
  const t = useWords();
  const session = useSession();
  const view = useLabView();
  const subject = useRunSubject();
  const [first, last] = [chain[0]!, chain.at(-1)!];
  const all = callableTools(last.variant).filter(({ runner }) => ["mcp", "script"].includes(runner.kind));
  const tools = all.some(({ confirm }) => !confirm) ? all.filter(({ confirm }) => !confirm) : all;
  const [call, setCall] = useState<Look>({ tool: "", args: {} });
  const [chosen, setChosen] = useState<readonly Change[]>([]);
  const calling = useRef<AbortController>(null);
  useEffect(() => () => calling.current?.abort(), []);
  const { mutate, reset, data, error, isPending } = useMutation({
    async mutationFn(asked: Look) {
      setChosen([]);
      const { before, after } = await session.runs.look(last, asked, (calling.current = new AbortController()).signal);
      return { ...after, hasBefore: before !== undefined, rows: changesBetween(before?.result, after.result) };
    },
  });
  const tool = tools.find((each) => caseName(each) === call.tool);
  const mayHarm = tool !== undefined && lastingChanges([tool]).length > 0;

  function choose(picked: Tool): void {
    const next = { tool: caseName(picked), args: likelyArguments(picked, chain) };
    setCall(next);
    // One that may write is called only by the button.
    const isReady = !picked.confirm && asList(picked.parameters.required).length === Object.keys(next.args).length;
    if (isReady) mutate(next);
    else reset();
  }

  function save({ tool: name, args }: Look): void {
    const written = isOfCase && "row" in subject ? caseDraft(view, subject.row) : null;
    const row = written && "row" in subject ? subject.row : (view.cases.table?.rows.length ?? 0);
    const draft = written ?? caseFromRuns(view, chain, (first.parent === null && first.task) || null);
    const entry = { tool: name, ...(Object.keys(args).length > 0 && { args }), ...checksFor(chosen) };
    if (!session.lab.edit((lab, now) => withCaseDraft(lab, now, row, withAfterwards(draft, entry)))) return;
    notify({ text: t.afterwards.saved(row + 1) });
    onClose();
  }

  const pick = (row: Change) =>
    row.check && (
      <Checkbox
        label={t.afterwards.holds[row.check.key]}
        checked={chosen.includes(row)}
        onChange={(isChosen) => setChosen(isChosen ? [...chosen, row] : chosen.filter((each) => each !== row))}
      />
    );
  return (
    <Dialog wide title={t.afterwards.title} onClose={onClose}>
      <p>{t.afterwards.hint}</p>
      <Form className="stack" onSend={() => tool && mutate(call)}>
        <div className="row wrap">
          <select
            data-focus
            aria-label={t.afterwards.tool}
            disabled={isPending}
            value={call.tool}
            onChange={({ target }) => choose(tools[target.selectedIndex - 1]!)}
          >
            <option value="" disabled>{`${t.afterwards.tool}…`}</option>
            {tools.map((each) => (
              <option key={each.name}>{caseName(each)}</option>
            ))}
          </select>
          <button className="button" disabled={!tool || isPending}>
            {isPending ? t.afterwards.looking : mayHarm ? t.afterwards.callAnyway : t.tools.call}
          </button>
        </div>
        {tool && schemasByPath([tool.parameters]).size > 0 && (
          <FieldsForm
            key={call.tool}
            label={call.tool}
            path=""
            schemas={schemasByPath([tool.parameters])}
            value={call.args}
            onChange={(args) => setCall({ ...call, args })}
          />
        )}
      </Form>
      {mayHarm && <Note tone="warn">{t.afterwards.mayHarm(call.tool)}</Note>}
      {error && <ProblemNote problem={toProblem(error)} />}
      {data && !data.result.ok && <ResultWell result={data.result} />}
      {data?.result.ok && (
        <div className="scroll changes-list">
          <Changes
            caption={t.afterwards.pick}
            rows={data.rows.slice(0, MOST_ROWS)}
            hasBefore={data.hasBefore}
            pick={pick}
          />
        </div>
      )}
      <button className="button primary" disabled={!data || chosen.length === 0} onClick={() => save(data!)}>
        {isOfCase ? t.afterwards.add : t.saveCase.title}
      </button>
    </Dialog>
  );
}
