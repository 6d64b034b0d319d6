import { scriptsOf, sourceLine } from "../../../core/lab/server-config";
import { revealed } from "../../../core/lab/server-listing";
import { decisionOn } from "../../../core/mcp/trust";
import { useOpenLab, useServers, useSession } from "../../parts/session";
import { isInFolder } from "../../platform/folder-labs";
import { Dialog } from "../../ui/Dialog";
import { useWords } from "../../ui/page-hooks";
import { Variables } from "./Variables";

export function ApprovalDialog() {
  const t = useWords();
  const session = useSession();
  const { id, files } = useOpenLab();
  const asking = useServers((state) => state.asking);
  if (!asking) return null;
  const { name, config, done } = asking;
  const words = t.servers.approval;
  function answer(isApproved: boolean): void {
    if (decisionOn(session.trust.recordOf(name), config)?.isApproved !== isApproved)
      session.trust.decide(name, config, isApproved);
    done();
  }
  return (
    <Dialog key={name} title={words.title(name)} onClose={done}>
      <p>{"url" in config ? words.address : words.command(isInFolder(id))}</p>
      <pre className="well" tabIndex={0} data-focus>
        {revealed(sourceLine(config))}
      </pre>
      {scriptsOf(config)
        .filter((path) => files.has(path))
        .map((path) => (
          <details key={path}>
            <summary>{words.read(path)}</summary>
            <pre className="well">{revealed(files.get(path) ?? "")}</pre>
          </details>
        ))}
      <Variables name={name} config={config} />
      <div className="row">
        <button className="button primary" onClick={() => answer(true)}>
          {words.approve}
        </button>
        <button className="button" onClick={() => answer(false)}>
          {t.pause.refuse}
        </button>
      </div>
    </Dialog>
  );
}
