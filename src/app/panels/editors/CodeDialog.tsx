import "../../views/files.css";
import { useState } from "react";
import { plain } from "../../../core/base/json";
import { attempt } from "../../../core/base/problem";
import { slug } from "../../../core/base/text";
import { withoutTypedSecrets } from "../../../core/edits/typed-secrets";
import type { OwnCommand } from "../../../core/exchange/served";
import { hostConfiguration, type McpHost } from "../../../core/export/hosts";
import { defaultEngine, exportProgram, type ProgramLanguage } from "../../../core/export/program";
import { folderOf, joinPath, sourceOf } from "../../../core/files/files";
import { impliedName, isCourseCases } from "../../../core/lab/discover";
import type { VariantView } from "../../../core/lab/read-lab";
import { realTools } from "../../../core/lab/variant";
import { chatRequest } from "../../../core/run/request";
import { isServable } from "../../../core/tools/own-tools";
import { Note, ProblemNote, Prose } from "../../../display/ProblemNote";
import { useLabView, useOpenLab, useVariantProblem } from "../../parts/session";
import { useEngines, useTarget } from "../../parts/targets";
import { served } from "../../platform/command";
import { isInFolder } from "../../platform/folder-labs";
import { EMBEDDED } from "../../state/embedded";
import { downloadFiles, downloadZip } from "../../state/library/zip-download";
import { Choice, Empty, Labelled } from "../../ui/controls";
import { CopyButton } from "../../ui/CopyButton";
import { Dialog } from "../../ui/Dialog";
import { useWords } from "../../ui/page-hooks";

/** A static copy of the page cannot know where the command is. */
const OWN_COMMAND: OwnCommand = served?.command ?? ["etabli"];

/** Where the variant runs now, if a program can reach that: it cannot ask a recording, or the model in the page. */
function useLiveEngine(view: VariantView) {
  const { value: target } = useTarget(view);
  const { all } = useEngines();
  const status = all.find((each) => each.info && each.connection().address.openai === target?.address);
  if (!target || !status || status.name === EMBEDDED) return null;
  // An engine may know the model by a longer name than the one that is shown.
  const { model } = target.engine.body(chatRequest(view.read!.variant, target.model, [], "step"));
  return { asked: { engine: target.address, model: plain(model ?? target.model) }, hasKey: status.saved.key !== "" };
}

function Program({ view, language }: { view: VariantView; language: ProgramLanguage }) {
  const t = useWords();
  const [open, lab] = [useOpenLab(), useLabView()];
  const [chosen, choose] = useState("");
  const live = useLiveEngine(view);
  const asked = live?.asked ?? defaultEngine(view.spec);
  const { value: program, problem } = attempt(() =>
    exportProgram(sourceOf(open.files), lab, view, language, OWN_COMMAND, asked),
  );
  if (problem) return <ProblemNote problem={problem} />;
  const { files, caveats } = program;
  const notes = caveats.map(({ code, names }) => t.code.caveats[code](names));
  if (!live) notes.push(t.code.noEngine);
  if (live?.hasKey) notes.push(t.code.needsKey);
  if (isInFolder(open.id) && view.spec.servers.some(({ config }) => "command" in config)) notes.push(t.code.inFolder);
  const paths = [...files.keys()].filter((path) => files.get(path) !== "");
  const path = paths.find((each) => each === chosen) ?? paths[0]!;
  const text = files.get(path)!;
  return (
    <>
      {notes.length > 0 && (
        <Note tone="warn">
          <Prose text={notes.join("\n")} />
        </Note>
      )}
      <div className="file-browser program">
        <nav className="card file-list" aria-label={t.code.files}>
          {paths.map((each) => (
            <button key={each} className="menu-item" aria-pressed={each === path} onClick={() => choose(each)}>
              <span className="clip">{each}</span>
            </button>
          ))}
        </nav>
        <pre key={path} className="card" tabIndex={0} aria-label={path}>
          {text}
        </pre>
      </div>
      <div className="row wrap">
        <button
          className="button primary"
          onClick={() => void downloadFiles(`${view.spec.name}-${language}`, () => files)}
        >
          {t.share.zip}
        </button>
        <CopyButton label={t.code.copy(path)} text={() => text} />
        <span className="muted grow">
          <Prose text={`${t.code.hints[language]} ${t.code.asks(asked.model, asked.engine)}`} />
        </span>
      </div>
    </>
  );
}

function AsServer({ view }: { view: VariantView }) {
  const t = useWords();
  const [open, { manifest }] = [useOpenLab(), useLabView()];
  const [host, setHost] = useState<McpHost>("common");
  const [typed, setTyped] = useState("");
  const names = realTools(view.read!.variant)
    .filter(isServable)
    .map(({ name }) => name);
  if (names.length === 0) return <Empty title={t.code.noTools}>{t.code.noToolsHint}</Empty>;

  const inPlace = isInFolder(open.id) ? served?.folder : null;
  const folder = inPlace
    ? joinPath(inPlace.path, folderOf(open.id.slice(inPlace.prefix.length)))
    : typed.trim().replace(/^"|[/\\]?"?$/g, "");
  // A lab of a course folder may have no manifest on disk, and is then named by its cases.
  const cases = manifest?.cases ?? "";
  const isOfCourse = isCourseCases(cases) && impliedName(sourceOf(open.files), cases) === open.manifest;
  const file = inPlace && isOfCourse ? cases : open.manifest;
  const name = slug(manifest?.title ?? "") || "lab";
  const text = hostConfiguration(host, name, OWN_COMMAND, joinPath(folder, file), view.spec.name);
  const isWhole = /^([/\\]|[a-z]:)/i.test(folder);
  return (
    <>
      <p>
        <Prose text={t.code.serves(names)} />
      </p>
      {!inPlace && (
        <>
          <p className="row wrap">
            <button className="button" onClick={() => void downloadZip(withoutTypedSecrets(open))}>
              {t.code.downloadLab}
            </button>
            <span className="muted">{t.code.onDisk}</span>
          </p>
          <Labelled label={t.code.folder}>
            <input value={typed} spellCheck={false} onChange={({ target }) => setTyped(target.value)} />
          </Labelled>
        </>
      )}
      {isWhole && (
        <>
          <div className="row wrap">
            <Choice
              label={t.code.host}
              value={host}
              options={[
                ["common", t.code.hosts.common],
                ["vscode", t.code.hosts.vscode],
              ]}
              onChange={setHost}
            />
            <CopyButton label={t.code.copyConfiguration} text={() => text} />
          </div>
          <pre className="card configuration" tabIndex={0} aria-label={t.code.configuration}>
            {text}
          </pre>
          <p className="muted">
            <Prose text={t.code.where[host] + (served ? "" : ` ${t.code.needsCommand}`)} />
          </p>
        </>
      )}
    </>
  );
}

export function CodeDialog({ view, onClose }: { view: VariantView; onClose: () => void }) {
  const t = useWords();
  const [form, setForm] = useState<ProgramLanguage | "server">("python");
  const problem = useVariantProblem(view);
  const forms = (["python", "typescript", "server"] as const).map((each) => [each, t.code.forms[each]] as const);
  return (
    <Dialog wide title={t.code.title(view.spec.name)} onClose={onClose}>
      <Choice look="tabs" label={t.code.form} value={form} options={forms} onChange={setForm} />
      {problem && <ProblemNote problem={problem} />}
      {!problem &&
        view.read &&
        (form === "server" ? <AsServer view={view} /> : <Program view={view} language={form} />)}
    </Dialog>
  );
}
