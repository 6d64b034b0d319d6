// Everything that belongs to one open lab. Closing the session stops and drops it all.
import { renameVariant } from "../../../core/edits/references";
import type { Services } from "../../../core/run/loop";
import type { OpenLab } from "../../platform/browser-labs";
import { labStorage, READ_ONLY } from "../../platform/lab-storage";
import { newId } from "../saving";
import { openBenching } from "./benching";
import { openClassroom } from "./classroom";
import { openExercise } from "./exercise";
import { openExperiments } from "./experiments";
import { openHost } from "./host";
import { openJob } from "./job";
import { openSessionLab } from "./lab";
import { openLog } from "./log";
import { openLogged } from "./logged";
import { openNotebook } from "./notebook";
import { openOffers } from "./offers";
import { openPresent } from "./present";
import { openReading } from "./reading";
import { liftRefusals } from "./refusals";
import { openResults } from "./results";
import { openScreen } from "./screen";
import { openServers } from "./servers";
import { openStage } from "./stage";
import { openStageRuns } from "./stage-runs";
import { openStandIn } from "./stand-in";
import { openTrust } from "./trust";
import { openVariantEdits } from "./variant-edits";

/** With `isShownOnly`, nothing that is done in the session is stored. */
export function openSession(start: OpenLab, services: Services, { isShownOnly = false } = {}) {
  const closing = new AbortController();
  const storage = isShownOnly ? READ_ONLY : labStorage(start.id, closing.signal);
  const scope = { id: start.id, signal: closing.signal, services, storage };
  const lab = openSessionLab(scope, start);
  const variants = openVariantEdits(lab);
  const screen = openScreen(lab);
  const trust = openTrust(scope, lab);
  const log = openLog(scope);
  const servers = openServers(scope, lab, trust);
  const standIn = openStandIn(lab);
  const host = openHost(scope, { lab, standIn, servers, trust });
  const results = openResults(scope, lab);
  const logged = openLogged(scope, lab, results);
  const notebook = openNotebook(scope);
  const job = openJob(scope, { lab, host, servers, results, notebook, log });
  const runs = openStageRuns(scope, { lab, screen, host, servers, trust, results, log });
  const startBench = openBenching(lab, screen, job, results, notebook);
  const reading = openReading(scope, lab, results);
  const offers = openOffers({ lab, host, results, job, log, startBench });
  const experiments = openExperiments(scope, { lab, screen, job, results, startBench });
  const stage = openStage(scope, lab, screen, runs);
  const present = openPresent(scope, lab, screen, runs, stage, job);
  const exercise = openExercise(scope, lab);
  const classroom = openClassroom(scope);
  liftRefusals(scope, lab, runs, job);

  return {
    id: start.id,
    /** Two sessions may be of one lab. */
    key: newId(),
    isShownOnly,
    services,
    lab,
    variants,
    screen,
    trust,
    log,
    servers,
    standIn,
    host,
    results,
    logged,
    notebook,
    job,
    runs,
    reading,
    offers,
    experiments,
    stage,
    present,
    exercise,
    classroom,
    startBench,
    /** What is known by a variant's name follows it. */
    renameVariant(name: string, newName: string): void {
      const before = results.getState();
      const { hiddenVariants } = screen.getState();
      if (name === newName || !lab.edit((files) => renameVariant(files, name, newName))) return;
      const renamed = (each: string) => (each === name ? newName : each);
      results.rename(name, newName, before);
      screen.setState({ selected: newName, hiddenVariants: hiddenVariants.map(renamed) });
      runs.rename(name, newName);
    },
    loaded: Promise.all(
      [lab, results, logged, notebook, runs, experiments, exercise, classroom].map(({ loaded }) => loaded),
    ),
    /** Resolves once what had finished is stored. */
    async close(): Promise<void> {
      closing.abort();
      await job.ended();
      await results.flush();
    },
  };
}

export type Session = ReturnType<typeof openSession>;
