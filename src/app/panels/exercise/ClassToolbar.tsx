import { Download } from "lucide-react";
import { fileStem } from "../../../core/base/text";
import { gradesCsv, gradesReport } from "../../../core/grading/grades";
import { JobButton, ProgressBar } from "../../parts/JobControls";
import { useClassroom, useIsBusy, useLabView, useSession } from "../../parts/session";
import { download } from "../../platform/download";
import { packed, picked } from "../../platform/dropped";
import { addHandIns, gradeClass } from "../../state/library/grading";
import { reported } from "../../state/library/importing";
import { Checkbox, FileButton, IconButton } from "../../ui/controls";
import { useWords } from "../../ui/page-hooks";
import { Popover } from "../../ui/Popover";
import { GoalForm } from "./GoalForm";
import { useRows } from "./grades";

export function ClassToolbar() {
  const t = useWords();
  const session = useSession();
  const rows = useRows();
  const isBusy = useIsBusy();
  const hidesNames = useClassroom((state) => state.hidesNames);
  const title = useLabView().manifest?.title ?? "";
  const saveCsv = () =>
    download(
      `${fileStem(title) || "lab"}-${fileStem(t.tabs.class)}.csv`,
      "text/csv",
      gradesCsv(gradesReport(title, rows, t)),
    );
  return (
    <>
      <ProgressBar />
      <span className="grow" />
      {rows.length > 0 && (
        <Checkbox
          label={t.exercise.hideNames}
          checked={hidesNames}
          onChange={(isOn) => session.classroom.setState({ hidesNames: isOn })}
        />
      )}
      {!isBusy && (
        <>
          <Popover label={t.exercise.goal}>
            <GoalForm />
          </Popover>
          <FileButton
            label={t.exercise.add}
            multiple
            onPick={(files) => void reported(addHandIns(session, packed(picked(files))))}
          />
          {rows.length > 0 && <IconButton icon={Download} label={t.exercise.csv} onClick={saveCsv} />}
        </>
      )}
      {rows.some(({ graded }) => graded) && <JobButton label={t.exercise.grade} onStart={() => gradeClass(session)} />}
    </>
  );
}
