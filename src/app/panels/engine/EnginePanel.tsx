import { useState } from "react";
import { attempt, type Problem } from "../../../core/base/problem";
import { chooseTarget } from "../../../core/job/targets";
import { Note, ProblemNote } from "../../../display/ProblemNote";
import { useEngines } from "../../parts/targets";
import { TimeoutField } from "../../parts/TimeoutField";
import { changeConnection, connecting, connectTo } from "../../state/connections";
import { EMBEDDED, stopEmbedded } from "../../state/embedded";
import { Form } from "../../ui/controls";
import { isPending, Light, useStateText } from "../../ui/Light";
import { useEmbedded, useWords } from "../../ui/page-hooks";
import { needsInstall, OfferEmbedded, OfferInstall } from "../../views/EngineOffers";
import { LabChoices } from "../../views/LabChoices";
import { ConnectionDetails } from "./ConnectionDetails";
import { useLabModels } from "./lab-models";
import { ReplayField } from "./ReplayField";

function AddressForm() {
  const t = useWords();
  const [address, setAddress] = useState("");
  const [problem, setProblem] = useState<Problem>();
  return (
    <Form
      onSend={() => {
        const refused = attempt(() => connectTo(address)).problem;
        setProblem(refused);
        if (!refused) setAddress("");
      }}
    >
      <div className="row">
        <input
          className="grow"
          aria-label={t.engine.another}
          placeholder={t.engine.anotherHint}
          value={address}
          onChange={(event) => setAddress(event.target.value)}
        />
        <button className="button" disabled={address.trim() === ""}>
          {t.engine.connect}
        </button>
      </div>
      {problem && <ProblemNote problem={problem} />}
    </Form>
  );
}

function EmbeddedDetails() {
  const t = useWords();
  const runtime = useEmbedded((state) => state.runtime);
  return (
    runtime && (
      <>
        <div className="row">
          <span className="muted grow">{t.embedded.runsOn(runtime.threads, runtime.usesGpu)}</span>
          <button className="link quiet" onClick={() => void stopEmbedded()}>
            {t.embedded.unload}
          </button>
        </div>
        {runtime.gpuFault && <Note tone="warn">{t.embedded.gpuFaults[runtime.gpuFault]}</Note>}
      </>
    )
  );
}

export function EnginePanel() {
  const t = useWords();
  const stateText = useStateText();
  const engines = useEngines("all");
  const [statuses, current] = [engines.all, engines.current.value];
  const { problem: ofTarget, value: target } = chooseTarget(engines);
  const problem = engines.current.problem ?? ofTarget;
  const { choices } = useLabModels();
  const hasInstalled = statuses.some(({ name, info }) => info && name !== EMBEDDED);
  const isWaiting = current ? isPending(current) : statuses.some(isPending);
  return (
    <div className="engine-panel stack">
      <LabChoices choices={choices} />
      <div>
        {statuses.map(({ saved, info, problem: own, isSlow }) => (
          <button
            key={saved.name}
            className="menu-item"
            aria-pressed={saved === current?.saved}
            onClick={() => changeConnection(saved.name, {})}
          >
            <Light state={info ? "up" : own ? "down" : "waiting"} />
            <strong>{saved.name}</strong>
            <span className="muted clip grow">{saved.name === EMBEDDED ? t.embedded.name : saved.address}</span>
            <span className="muted clip">
              {info
                ? t.engine.models(info.models.length)
                : own
                  ? stateText(own)
                  : t.engine[isSlow ? "slow" : "looking"]}
            </span>
          </button>
        ))}
      </div>
      {problem &&
        !isWaiting &&
        (needsInstall(problem) ? (
          <Note tone="warn">{t.install.none}</Note>
        ) : (
          <ProblemNote problem={problem} tone={problem.code === "loading" || !current ? "warn" : "bad"} />
        ))}
      {current?.isSlow && <Note tone="warn">{t.engine.slowHint}</Note>}
      {current?.saved.name === EMBEDDED ? (
        <EmbeddedDetails />
      ) : (
        current && <ConnectionDetails key={current.saved.name} status={current} model={target?.model ?? null} />
      )}
      {current && !current.info && (
        <button className="link quiet" onClick={() => connecting.setState({ chosen: null })}>
          {t.engine.anyEngine}
        </button>
      )}
      <hr />
      <div className="row wrap">
        {!hasInstalled && <OfferInstall className="button primary" />}
        <OfferEmbedded className="button" />
      </div>
      <AddressForm />
      <TimeoutField />
      <ReplayField />
    </div>
  );
}
