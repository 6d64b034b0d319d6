import { useState } from "react";
import { defaultModel } from "../../../core/engines/model-choice";
import { chooseTarget } from "../../../core/job/targets";
import { ProblemNote, Prose } from "../../../display/ProblemNote";
import { useEngines } from "../../parts/targets";
import { changeConnection } from "../../state/connections";
import { closeEngineDialog, EMBEDDED } from "../../state/embedded";
import { Choice } from "../../ui/controls";
import { CopyButton } from "../../ui/CopyButton";
import { Dialog } from "../../ui/Dialog";
import { Light } from "../../ui/Light";
import { useWords } from "../../ui/page-hooks";
import { COMMANDS, systemOf, type System } from "./install-commands";

const SYSTEMS = (Object.keys(COMMANDS) as System[]).map((system) => [system, system] as const);

/** What a port says while the engine is yet to come. */
const ABSENT = ["no-engine", "unreachable", "not-an-engine"];

function Step({ text, command }: { text: string; command: string }) {
  const t = useWords();
  return (
    <li>
      <Prose text={text} />
      <div className="row command">
        <code className="grow">{command}</code>
        <CopyButton label={t.install.copy} title={t.install.copyOf(command)} text={() => command} />
      </div>
    </li>
  );
}

function Arrival() {
  const t = useWords();
  const engines = useEngines("all");
  const installed = engines.all.filter(({ name }) => name !== EMBEDDED);
  const found = installed.find(({ info }) => info && defaultModel(info));
  const problem = [chooseTarget(engines), ...installed]
    .flatMap((each) => each.problem ?? [])
    .find(({ code }) => !ABSENT.includes(code));
  function use(name: string): void {
    if (found !== engines.current.value) changeConnection(name, {});
    closeEngineDialog();
  }
  return (
    <>
      <div className="row">
        <Light state={found ? "up" : "waiting"} />
        <output className="grow">
          {found?.info ? t.install.found(t.engine.apis[found.info.api]) : t.install.waiting}
        </output>
        {found && (
          <button className="button primary" onClick={() => use(found.name)}>
            {t.embedded.use}
          </button>
        )}
      </div>
      {!found && problem && <ProblemNote problem={problem} tone="warn" />}
    </>
  );
}

export function InstallDialog() {
  const t = useWords();
  const [system, setSystem] = useState(systemOf(navigator.userAgent));
  return (
    <Dialog title={t.install.offer} onClose={closeEngineDialog}>
      <div className="row">
        <Choice label={t.install.system} value={system} options={SYSTEMS} onChange={setSystem} />
      </div>
      <ol className="install-steps">
        <Step text={t.install.first[system]} command={COMMANDS[system].install} />
        <Step text={t.install.second} command={COMMANDS[system].start} />
      </ol>
      <p className="muted">
        <Prose text={t.install.ollama} />
      </p>
      <hr />
      <Arrival />
    </Dialog>
  );
}
