import { useState } from "react";
import { attempt, type Problem } from "../../../core/base/problem";
import { freeName } from "../../../core/base/text";
import { manifestOf, setOffered, withManifestValue } from "../../../core/lab/edit";
import { importServers } from "../../../core/lab/import-servers";
import { useSelectedView, useSession } from "../../parts/session";
import { notify } from "../../state/notices";
import { Dialog } from "../../ui/Dialog";
import { useWords } from "../../ui/page-hooks";
import { ProblemNote, Prose } from "../../ui/ProblemNote";

const EXAMPLE = JSON.stringify(
  { mcpServers: { notes: { command: "etabli", args: ["notes-server"], env: { NOTES_DIR: "notes" } } } },
  null,
  2,
);

export function AddServerDialog({ onAdded, onClose }: { onAdded: (name: string) => void; onClose: () => void }) {
  const t = useWords();
  const session = useSession();
  const variant = useSelectedView()?.spec.name ?? "";
  const [text, setText] = useState("");
  const [problem, setProblem] = useState<Problem>();
  function add(): void {
    const imported = attempt(() => importServers(text));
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
        rows={13}
        aria-label={t.servers.configuration}
        placeholder={EXAMPLE}
        spellCheck={false}
        value={text}
        onChange={({ target }) => setText(target.value)}
      />
      {problem && <ProblemNote problem={problem} />}
      <button className="button primary" disabled={text.trim() === ""} onClick={add}>
        {t.servers.addThese}
      </button>
    </Dialog>
  );
}
