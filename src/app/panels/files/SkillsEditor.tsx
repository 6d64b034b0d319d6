import { SKILL_TEXT } from "../../../core/base/model-text";
import { attempt } from "../../../core/base/problem";
import { setVariantKey, withFile, type LabFiles } from "../../../core/lab/edit";
import { folderOf, nameOf } from "../../../core/lab/files";
import { isSkillFile, parseSkill } from "../../../core/lab/skills";
import { estimate } from "../../../core/run/tokens";
import { useLabView, useOpenLab, useSelectedView, useSession } from "../../parts/session";
import { Checkbox } from "../../ui/controls";
import { useWords } from "../../ui/page-hooks";
import { FileBrowser } from "./FileBrowser";

function useSkillsFolder(): string {
  const { files } = useOpenLab();
  const named = useLabView().variants.map(({ spec }) => spec.skills);
  const present = [...files.keys()].find(isSkillFile);
  return useSelectedView()?.spec.skills ?? named.find(Boolean) ?? (folderOf(folderOf(present ?? "")) || "skills");
}

export function SkillsControls() {
  const t = useWords();
  const session = useSession();
  const folder = useSkillsFolder();
  const { variants } = useLabView();
  return (
    <span className="row wrap hint">
      <span className="muted">{t.skills.offeredTo}</span>
      {variants.map(({ spec: { name, skills } }) => (
        <Checkbox
          key={name}
          label={name}
          checked={skills !== null}
          onChange={(isOffered) =>
            session.lab.edit((lab) => setVariantKey(lab, name, "skills", isOffered ? folder : null))
          }
        />
      ))}
    </span>
  );
}

export function SkillsEditor() {
  const t = useWords();
  const folder = useSkillsFolder();
  const { files } = useOpenLab();
  const { variants } = useLabView();
  const selected = useSelectedView()?.spec.name ?? "";
  const read = (path: string) =>
    isSkillFile(path) ? attempt(() => parseSkill(path, files.get(path) ?? "")) : undefined;
  const problems = [...files.keys()].flatMap((path) => (path.startsWith(`${folder}/`) && read(path)?.problem) || []);
  function onAdd(before: LabFiles, path: string): LabFiles {
    const lab = isSkillFile(path) ? withFile(before, path, t.skills.template(nameOf(folderOf(path)))) : before;
    return variants.some(({ spec }) => spec.skills !== null) ? lab : setVariantKey(lab, selected, "skills", folder);
  }
  function remark(path: string): string {
    const skill = read(path)?.value?.skill;
    return skill ? t.skills.sizes(estimate(SKILL_TEXT.line(skill)).tokens, estimate(skill.body).tokens) : "";
  }
  return (
    <FileBrowser
      prefix={`${folder}/`}
      words={t.skills.files}
      onAdd={onAdd}
      remark={remark}
      problems={problems}
      warningsOf={(path) => read(path)?.value?.warnings ?? []}
    />
  );
}
