import { useState } from "react";
import { attempt, type Problem } from "../../../core/base/problem";
import { freeName } from "../../../core/base/text";
import { setOffered, withManifestValue } from "../../../core/edits/edit";
import { importServers, type Corrections, type ImportedServer } from "../../../core/edits/import-servers";
import { manifestOf } from "../../../core/lab/lab-files";
import { useSelectedView, useSession } from "../../parts/session";
import { notify } from "../../state/notices";
import { TableHead } from "../../ui/controls";
import { Dialog } from "../../ui/Dialog";
import { useWords } from "../../ui/page-hooks";
import { ProblemNote, Prose } from "../../ui/ProblemNote";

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

export function AddServerDialog({ onAdded, onClose }: { onAdded: (name: string) => void; onClose: () => void }) {
  const t = useWords();
  const session = useSession();
  const variant = useSelectedView()?.spec.name ?? "";
  const [text, setText] = useState("");
  const [problem, setProblem] = useState<Problem>();
  const [corrections, setCorrections] = useState<Corrections>(new Map());
  const imported = attempt(() => importServers(text, corrections));
  const correct = (id: string, isSecret: boolean) => setCorrections(new Map(corrections).set(id, isSecret));
  function add(): void {
    if (imported.problem) return setProblem(imported.problem);
    const taken = Object.keys(manifestOf(session.lab.now()).servers);
    const servers = imported.value.map((server) => {
      taken.push(freeName(server.name, (name) => taken.includes(name)));
      return { ...server, name: taken.at(-1)! };
    });
    // One server is added to be tried. Of a host's whole list, the user picks.
    const isAdded = session.lab.edit((before) => {
      const lab = servers.reduce(
        (next, { name, entry }) => withManifestValue(next, ["mcpServers", name], entry),
        before,
      );
      return servers.length === 1 ? setOffered(lab, variant, servers[0]!.name, true) : lab;
    });
    if (!isAdded) return onClose();
    for (const { name, values } of servers) session.trust.change(name, { values });
    const moved = servers.flatMap(({ values }) => Object.keys(values));
    notify({
      text: t.servers.added(
        servers.length,
        moved,
        servers.flatMap(({ leftOut }) => leftOut),
      ),
    });
    onAdded(servers[0]!.name);
    onClose();
  }
  return (
    <Dialog title={t.servers.add} onClose={onClose}>
      <Prose text={t.servers.addHint} />
      <textarea
        className="code"
        rows={imported.value ? 7 : 13}
        aria-label={t.servers.configuration}
        placeholder={EXAMPLE}
        spellCheck={false}
        value={text}
        onChange={({ target }) => {
          setText(target.value);
          setProblem(undefined);
        }}
      />
      {imported.value && <Secrets servers={imported.value} onCorrect={correct} />}
      {problem && <ProblemNote problem={problem} />}
      <button className="button primary" disabled={text.trim() === ""} onClick={add}>
        {t.servers.addThese}
      </button>
    </Dialog>
  );
}
