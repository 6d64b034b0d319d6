import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { SKILL_TEXT } from "../../../core/base/model-text";
import { attempt, type Problem } from "../../../core/base/problem";
import { setVariantKey, withFile } from "../../../core/edits/edit";
import { folderOf, nameOf } from "../../../core/files/files";
import type { LabFiles } from "../../../core/lab/lab-files";
import type { VariantView } from "../../../core/lab/read-lab";
import { isSkillFile, parseSkill, skillPath } from "../../../core/lab/skills";
import { oversizedSkills } from "../../../core/run/readiness";
import { estimate } from "../../../core/run/tokens";
import { useLabView, useOpenLab, useSelectedView, useSession } from "../../parts/session";
import { useTarget } from "../../parts/targets";
import { Checkbox } from "../../ui/controls";
import { useWords } from "../../ui/page-hooks";
import { FileBrowser } from "./FileBrowser";

function useSkillsFolder(): string {
  const { files } = useOpenLab();
  const named = useLabView().variants.map(({ spec }) => spec.skills);
  const present = [...files.keys()].find(isSkillFile);
  return useSelectedView()?.spec.skills ?? named.find(Boolean) ?? (folderOf(folderOf(present ?? "")) || "skills");
}

function useOversizedSkills(view: VariantView | undefined) {
  const target = useTarget(view).value;
  const { data = [] } = useQuery({
    queryKey: ["oversized", view?.read?.hash, target?.model, target?.setup],
    queryFn: async ({ signal }) => (view?.read && target ? oversizedSkills(view.read.variant, target, signal) : []),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  return data;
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
  const oversized = useOversizedSkills(variants.find(({ spec }) => spec.skills === folder) ?? variants[0]);
  const read = (path: string) =>
    isSkillFile(path) ? attempt(() => parseSkill(path, files.get(path) ?? "")) : undefined;
  const problems = [...files.keys()].flatMap((path) => (path.startsWith(`${folder}/`) && read(path)?.problem) || []);
  function onAdd(before: LabFiles, path: string): LabFiles {
    const lab = isSkillFile(path) ? withFile(before, path, t.skills.template(nameOf(folderOf(path)))) : before;
    return variants.some(({ spec }) => spec.skills !== null) ? lab : setVariantKey(lab, selected, "skills", folder);
  }
  function warningsOf(path: string): Problem[] {
    const { skill, warnings = [] } = read(path)?.value ?? {};
    return [...warnings, ...oversized.filter(({ name }) => name === skill?.name)];
  }
  function remark(path: string): string {
    const { skill, isOffered } = read(path)?.value ?? {};
    return skill && isOffered
      ? t.skills.sizes(estimate(SKILL_TEXT.line(skill)).tokens, estimate(skill.body).tokens)
      : "";
  }
  return (
    <FileBrowser
      prefix={`${folder}/`}
      words={t.skills.files}
      pathOf={skillPath}
      onAdd={onAdd}
      remark={remark}
      problems={problems}
      warningsOf={warningsOf}
    />
  );
}
