import "../../views/files.css";
import "../../views/servers.css";
import { Pencil, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { removeServer, setOffered } from "../../../core/edits/edit";
import type { ImportedServer } from "../../../core/edits/server-entry";
import { sourceLine, type ServerConfig } from "../../../core/lab/server-config";
import { revealed } from "../../../core/lab/server-listing";
import { ProblemNote } from "../../../display/ProblemNote";
import { ServerWarnings } from "../../parts/ServerWarnings";
import { useLabView, useLife, useRecord, useServers, useSession } from "../../parts/session";
import { trafficKey } from "../../state/session/servers";
import { Checkbox, Choice, Empty, IconButton } from "../../ui/controls";
import { useWords } from "../../ui/page-hooks";
import { Popover } from "../../ui/Popover";
import { Frames } from "../../views/Frames";
import { Instructions, Prompts, Resources, Tools } from "./Offerings";
import { ServerDialog } from "./ServerDialog";
import { TrustSheet } from "./TrustSheet";

const TABS = ["tools", "resources", "prompts", "instructions", "frames", "stderr", "trust"] as const;
type Tab = (typeof TABS)[number];
const OFFERINGS = { tools: Tools, resources: Resources, prompts: Prompts, instructions: Instructions };

interface ServerProps {
  name: string;
  config: ServerConfig;
}

const LIGHTS = { started: "up", starting: "waiting", stopped: "down", failed: "down" };

function Traffic({ name, isStderr }: { name: string; isStderr: boolean }) {
  const t = useWords();
  const frames = useServers(({ traffic }) => traffic.get(trafficKey(name, isStderr))) ?? [];
  if (frames.length === 0) return <Empty title={t.servers.nothingYet} />;
  return (
    <div className="form">
      {isStderr ? <pre className="well">{frames.map(({ text }) => text).join("")}</pre> : <Frames frames={frames} />}
    </div>
  );
}

function Body({ name, config, tab }: ServerProps & { tab: Tab }) {
  const t = useWords();
  const { listing } = useRecord(name);
  const { state } = useLife(name);
  if (tab === "trust") return <TrustSheet name={name} config={config} />;
  if (tab === "frames" || tab === "stderr") return <Traffic name={name} isStderr={tab === "stderr"} />;
  const Offerings = OFFERINGS[tab];
  if (listing) return <Offerings server={name} listing={listing} />;
  return (
    <Empty title={state === "starting" ? t.servers.notListedYet : t.servers.unlisted}>
      <code>{revealed(sourceLine(config))}</code>
    </Empty>
  );
}

function OfferedTo({ name }: { name: string }) {
  const t = useWords();
  const session = useSession();
  const specs = useLabView().variants.map(({ spec }) => spec);
  const users = specs.filter(({ servers }) => servers.some((server) => server.name === name));
  return (
    <Popover className="link quiet" label={t.servers.offeredTo(users.length, specs.length)}>
      <div className="form stack">
        {specs.map((spec) => (
          <Checkbox
            key={spec.name}
            label={spec.name}
            checked={users.includes(spec)}
            onChange={(isOffered) => session.lab.edit((lab) => setOffered(lab, spec.name, name, isOffered))}
          />
        ))}
      </div>
    </Popover>
  );
}

function ServerCard({ name, config, onEdit }: ServerProps & { onEdit: () => void }) {
  const t = useWords();
  const session = useSession();
  const [tab, setTab] = useState<Tab>("tools");
  const life = useLife(name);
  const { listing } = useRecord(name);
  const isUp = life.state === "started" || life.state === "starting";
  const tabs = TABS.filter(
    (each) => (each !== "stderr" || "command" in config) && (each !== "instructions" || listing?.instructions),
  );
  function remove(): void {
    void session.servers.stop(name);
    session.lab.remove(name, (lab) => removeServer(lab, name));
  }
  return (
    <section className="card" aria-label={t.servers.of(name)}>
      <header className="server-header">
        <Choice
          label={t.servers.of(name)}
          value={tab}
          options={tabs.map((each) => [each, t.servers.tabs[each]])}
          onChange={setTab}
        />
        <span className="muted clip grow">
          {listing && `${listing.identity} · MCP ${listing.revision} · ${t.servers.via[listing.via]}`}
        </span>
        <OfferedTo name={name} />
        {isUp && (
          <button className="button small" onClick={() => void session.servers.stop(name)}>
            {t.run.stop}
          </button>
        )}
        <button
          className="button small"
          disabled={life.state === "starting"}
          onClick={() => session.servers.restart(name)}
        >
          {isUp ? t.servers.restart : t.servers.start}
        </button>
        <IconButton icon={Pencil} label={t.servers.edit} onClick={onEdit} />
        <IconButton icon={Trash2} label={t.files.remove(name)} onClick={remove} />
      </header>
      <div className="scroll tool-list">
        <Body key={tab} name={name} config={config} tab={tab} />
      </div>
      {life.state === "failed" && <ProblemNote problem={life.problem} />}
      <ServerWarnings only={name} />
    </section>
  );
}

export function ServersView() {
  const t = useWords();
  const session = useSession();
  const servers = Object.entries(useLabView().manifest?.servers ?? {});
  const lives = useServers((state) => state.lives);
  const stateOf = (server: string) => lives.get(server)?.state ?? "stopped";
  const [chosen, choose] = useState<string | null>(null);
  const [dialog, setDialog] = useState<{ edited?: string } | null>(null);
  const [name, config] = servers.find(([each]) => each === chosen) ?? servers[0] ?? [];
  function show(saved: ImportedServer[]): void {
    const first = saved[0]!;
    choose(first.name);
    for (const each of saved) if (each.isDisabled) void session.servers.stop(each.name);
    if (saved.length === 1 && !first.isDisabled) session.servers.restart(first.name);
  }
  return (
    <div className="file-browser">
      <nav className="card" aria-label={t.views.servers}>
        <header>
          <h2 className="grow">{t.views.servers}</h2>
          <IconButton icon={Plus} label={t.servers.add} onClick={() => setDialog({})} />
        </header>
        <div className="scroll file-list">
          {servers.map(([each]) => (
            <button key={each} className="menu-item" aria-pressed={each === name} onClick={() => choose(each)}>
              <span className={`light ${LIGHTS[stateOf(each)]}`} aria-hidden />
              <code className="clip grow">{each}</code>
              <span className="muted">{t.servers.states[stateOf(each)]}</span>
            </button>
          ))}
        </div>
      </nav>
      {name !== undefined && config ? (
        <ServerCard key={name} name={name} config={config} onEdit={() => setDialog({ edited: name })} />
      ) : (
        <section className="card">
          <Empty title={t.servers.none}>
            <span>{t.servers.noneHint}</span>
            <button className="button" onClick={() => setDialog({})}>
              {t.servers.add}
            </button>
          </Empty>
        </section>
      )}
      {dialog && <ServerDialog {...dialog} onSaved={show} onClose={() => setDialog(null)} />}
    </div>
  );
}
