// The warning that a server's changes will last, with the three ways to prevent that.
import { useMutation } from "@tanstack/react-query";
import { toProblem, type Problem } from "../../core/base/problem";
import { withBroughtServer } from "../../core/edits/bring-server";
import { broughtFolder } from "../../core/lab/server-files";
import { ProblemNote } from "../../display/ProblemNote";
import { bringServer } from "../platform/server-bridge";
import { notify, notifyProblem } from "../state/notices";
import type { Session } from "../state/session/session";
import { useWords } from "../ui/page-hooks";
import { useLabView, useRecord, useSession } from "./session";

/** Whatever waits for the approval would go on with the server as it was. */
function callOff({ job, runs, servers }: Session): void {
  job.stop();
  runs.stop();
  servers.stopStarting();
  servers.getState().asking?.done();
}

/** `approve` is given while the server itself is not approved, and so has not listed its tools. */
export function Lasting({ problem, approve }: { problem: Problem<"changes-last">; approve?: () => void }) {
  const words = useWords().servers.lasting;
  const session = useSession();
  const { lab, servers } = session;
  const { server, reason } = problem;
  const config = useLabView().manifest?.servers[server];
  const { values = {} } = useRecord(server);
  const bringing = useMutation({
    async mutationFn() {
      const brought = await bringServer(lab.now(), server, config!, values);
      // So that a refusal is shown here, with the question still open.
      withBroughtServer(lab.now(), server, brought);
      callOff(session);
      if (!lab.edit((files) => withBroughtServer(files, server, brought))) return;
      notify({ text: words.brought(brought.files.length, broughtFolder(server), brought.leftOut) });
      servers.restart(server);
    },
  });

  function addReset(): void {
    callOff(session);
    servers.setState({ guarding: { name: server, by: "reset" } });
  }

  async function standIn(): Promise<void> {
    callOff(session);
    approve?.();
    const [failure] = (await servers.startAll([server], servers.untilStop())).problems.values();
    if (failure) notifyProblem(failure);
    else servers.setState({ guarding: { name: server, by: "stand-ins" } });
  }

  return (
    <>
      <ProblemNote problem={problem} tone="warn">
        <div className="row wrap offers">
          {(reason === "script" || reason === "setting") && (
            <button
              type="button"
              className="button small"
              disabled={bringing.isPending}
              onClick={() => bringing.mutate()}
            >
              {words.bring}
            </button>
          )}
          <button type="button" className="button small" onClick={addReset}>
            {words.reset}
          </button>
          <button type="button" className="button small" onClick={() => void standIn()}>
            {approve ? words.approveAndStandIn : words.standIn}
          </button>
        </div>
      </ProblemNote>
      {bringing.error && <ProblemNote problem={toProblem(bringing.error)} />}
    </>
  );
}
