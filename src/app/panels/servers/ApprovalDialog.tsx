import { useQuery } from "@tanstack/react-query";
import { scriptsOf, sourceLine, valuesDigest, type ServerConfig } from "../../../core/lab/server-config";
import { revealed } from "../../../core/lab/server-listing";
import { surveyOf } from "../../../core/mcp/pool";
import { decisionOn } from "../../../core/mcp/trust";
import { Lasting } from "../../parts/Lasting";
import { useOpenLab, useRecord, useServers, useSession } from "../../parts/session";
import { platformFor } from "../../platform/server-bridge";
import { Boundary } from "../../ui/Boundary";
import { Dialog } from "../../ui/Dialog";
import { lazyPart } from "../../ui/lazy-part";
import { useWords } from "../../ui/page-hooks";
import { Variables } from "./Variables";

const ServerDialog = lazyPart("ServerDialog", () => import("./ServerDialog"));

const StandInDialog = lazyPart("StandInDialog", () => import("./StandInDialog"));

/** What a model's calls will act on. */
function Footing({ name, config, approve }: { name: string; config: ServerConfig; approve: () => void }) {
  const words = useWords().servers.approval;
  const open = useOpenLab();
  const { values = {} } = useRecord(name);
  const { data } = useQuery({
    queryKey: ["survey", open.id, name, config, valuesDigest(config, values), Object.keys(values)],
    queryFn: () => surveyOf({ name, config, values, platform: platformFor(open) }),
    gcTime: 0,
  });
  if (config.reset) return <p>{[data?.outside && words.isReal, words.isReset].filter(Boolean).join(" ")}</p>;
  if (data?.outside)
    return <Lasting problem={{ code: "changes-last", server: name, ...data.outside }} approve={approve} />;
  return data?.canCopy && <p>{words.isCopied}</p>;
}

/** What follows two of the offers of `Lasting`. */
export function GuardDialog() {
  const { servers } = useSession();
  const { name = "", by } = useServers((state) => state.guarding) ?? {};
  const close = () => servers.setState({ guarding: null });
  return (
    <Boundary>
      {by === "reset" && <ServerDialog edited={name} addsReset onSaved={() => servers.restart(name)} onClose={close} />}
      {by === "stand-ins" && <StandInDialog name={name} onClose={close} />}
    </Boundary>
  );
}

export function ApprovalDialog() {
  const t = useWords();
  const session = useSession();
  const { files } = useOpenLab();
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
      <p>{"url" in config ? words.address : words.command}</p>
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
      <Footing name={name} config={config} approve={() => answer(true)} />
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
