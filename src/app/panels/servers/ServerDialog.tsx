import { useState } from "react";
import { asObject, jsonText, own } from "../../../core/base/json";
import { attempt, type Problem } from "../../../core/base/problem";
import { withPastedServers, withServer, writtenServers } from "../../../core/edits/edit-servers";
import { editedServer, importServers } from "../../../core/edits/import-servers";
import { serverFrom, type Corrections, type ImportedServer } from "../../../core/edits/server-entry";
import type { LabFiles } from "../../../core/lab/lab-files";
import { sourceLine } from "../../../core/lab/server-config";
import { revealed } from "../../../core/lab/server-listing";
import { ProblemNote, Prose } from "../../../display/ProblemNote";
import { useOpenLab, useSession } from "../../parts/session";
import { TableHead } from "../../ui/controls";
import { Dialog } from "../../ui/Dialog";
import { useWords } from "../../ui/page-hooks";

const EXAMPLE = JSON.stringify(
  { mcpServers: { notes: { command: "etabli", args: ["notes-server"], env: { NOTES_DIR: "notes" } } } },
  null,
  2,
);

function Secrets({
  servers,
  onCorrect,
}: {
  servers: ImportedServer[];
  onCorrect: (id: string, isSecret: boolean) => void;
}) {
  const t = useWords();
  const rows = servers.flatMap(({ name: server, settings }) =>
    settings.map((setting) => ({
      ...setting,
      name: [servers.length > 1 && server, setting.name].filter(Boolean).join(" · "),
    })),
  );
  if (rows.length === 0) return null;
  return (
    <table className="table secrets">
      <caption className="muted">{t.servers.secrets.hint}</caption>
      <TableHead titles={[t.servers.secrets.secret, t.servers.secrets.setting, t.servers.secrets.inLab]} />
      <tbody>
        {rows.map(({ id, name, written, isSecret }, index) => (
          <tr key={index}>
            <td>
              <input
                type="checkbox"
                aria-label={t.servers.secrets.of(name || String(index + 1))}
                checked={isSecret}
                onChange={({ target }) => onCorrect(id, target.checked)}
              />
            </td>
            <th scope="row">{name || t.servers.secrets.argument}</th>
            <td>
              <code>{written}</code>
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** What was understood, since a paste may hold several ways to start a server. */
function Understood({ servers }: { servers: ImportedServer[] }) {
  const t = useWords();
  const disabled = servers.flatMap(({ name, isDisabled }) => (isDisabled ? [name] : []));
  const leftOut = servers.flatMap((server) => server.leftOut);
  const lines = servers.map(({ name, entry }) => `${name}${t.colon}${sourceLine(serverFrom(name, entry))}`);
  return (
    <>
      <pre className="well">{revealed(lines.join("\n"))}</pre>
      {disabled.length > 0 && <Prose text={t.servers.disabled(disabled)} />}
      {leftOut.length > 0 && <Prose text={t.servers.leftOut(leftOut)} />}
    </>
  );
}

interface ServerDialogProps {
  /** The server whose configuration is edited. With none, servers are pasted in. */
  edited?: string;
  addsReset?: boolean;
  onSaved: (servers: ImportedServer[]) => void;
  onClose: () => void;
}

export function ServerDialog({ edited, addsReset, onSaved, onClose }: ServerDialogProps) {
  const t = useWords();
  const { lab, trust } = useSession();
  const open = useOpenLab();
  const known = attempt(() => writtenServers(open)).value ?? {};
  const [text, setText] = useState(
    edited ? jsonText({ ...(addsReset && { reset: [{ tool: "" }] }), ...asObject(own(known, edited)) }, 2) : "",
  );
  const [problem, setProblem] = useState<Problem>();
  const [corrections, setCorrections] = useState<Corrections>(new Map());
  const imported = attempt(() =>
    edited ? [editedServer(edited, text, corrections)] : importServers(text, corrections, known),
  );
  const names = imported.value?.map(({ name }) => name) ?? [];
  const replaced = names.filter((name) => own(known, name));
  const correct = (id: string, isSecret: boolean) => setCorrections(new Map(corrections).set(id, isSecret));
  function save(): void {
    if (imported.problem) return setProblem(imported.problem);
    const servers = imported.value;
    const before = new Map(names.map((name) => [name, trust.recordOf(name).values]));
    const onUndo = () => before.forEach((values, name) => trust.change(name, { values }));
    const moved = servers.flatMap(({ values }) => Object.keys(values));
    const label = t.servers.saved(names, moved);
    const change = (files: LabFiles) =>
      edited ? withServer(files, edited, servers[0]!.entry) : withPastedServers(files, servers);
    if (!lab.edit(change, { label, onUndo })) return;
    for (const { name, values } of servers) trust.change(name, { values: { ...before.get(name), ...values } });
    onSaved(servers);
    onClose();
  }
  return (
    <Dialog title={edited ? t.servers.of(edited) : t.servers.add} onClose={onClose}>
      <Prose text={addsReset ? t.servers.lasting.resetHint : edited ? t.servers.editHint : t.servers.addHint} />
      <textarea
        className="code"
        rows={imported.value && !edited ? 7 : 13}
        aria-label={t.servers.configuration}
        placeholder={EXAMPLE}
        spellCheck={false}
        value={text}
        onChange={({ target }) => {
          setText(target.value);
          setProblem(undefined);
        }}
      />
      {imported.value && !edited && <Understood servers={imported.value} />}
      {imported.value && <Secrets servers={imported.value} onCorrect={correct} />}
      {!edited && replaced.length > 0 && <Prose text={t.servers.replaces(replaced)} />}
      {problem && <ProblemNote problem={problem} />}
      <button className="button primary" disabled={text.trim() === ""} onClick={save}>
        {edited || replaced.length > 0 ? t.common.save : t.servers.addThese}
      </button>
    </Dialog>
  );
}
