// The open session, for components.
import { useQuery } from "@tanstack/react-query";
import { createContext, useContext, useEffect, useState } from "react";
import { useStore } from "zustand";
import { useShallow } from "zustand/react/shallow";
import type { StoreApi } from "zustand/vanilla";
import type { Problem } from "../../core/base/problem";
import { allCallProblems } from "../../core/lab/check-calls";
import { variantProblem } from "../../core/lab/check-lab";
import type { LabView, VariantView } from "../../core/lab/read-lab";
import { subjectOf } from "../../core/lab/run-input";
import { STOPPED, type Life } from "../../core/mcp/life";
import type { ServerRecord } from "../../core/mcp/trust";
import type { OpenLab } from "../platform/browser-labs";
import { serverRecords } from "../state/server-records";
import { selectedAmong, shownAmong } from "../state/session/screen";
import type { Session } from "../state/session/session";
import { hookOf } from "../ui/page-hooks";

export const SessionContext = createContext<Session | null>(null);

export const useSession = (): Session => useContext(SessionContext)!;

type Stores =
  | "lab"
  | "variants"
  | "screen"
  | "servers"
  | "results"
  | "notebook"
  | "job"
  | "host"
  | "runs"
  | "stage"
  | "reading"
  | "experiments"
  | "exercise"
  | "classroom"
  | "log";

const partHook = <Key extends Stores>(key: Key) =>
  hookOf(function useSource() {
    return useSession()[key] as unknown as StoreApi<ReturnType<Session[Key]["getState"]>>;
  });

export const useLab = partHook("lab");
export const useSharing = partHook("variants");
export const useScreen = partHook("screen");
export const useServers = partHook("servers");
export const useResults = partHook("results");
export const useNotebook = partHook("notebook");
export const useJob = partHook("job");
export const useHost = partHook("host");
export const useRuns = partHook("runs");
export const useStage = partHook("stage");
export const useReading = partHook("reading");
export const useExperiments = partHook("experiments");
export const useExercise = partHook("exercise");
export const useClassroom = partHook("classroom");
export const useLog = partHook("log");

export const useOpenLab = (): OpenLab => useLab((state) => state.open);
export const useLabView = (): LabView => useLab((state) => state.view);
export const useIsBusy = (): boolean => useJob(({ progress }) => progress !== null);

export const useShownVariants = (): VariantView[] =>
  shownAmong(
    useLabView().variants,
    useScreen((state) => state.hiddenVariants),
  );

export function useSelectedView(): VariantView | undefined {
  const variants = useShownVariants();
  const name = useScreen((state) => state.selected);
  return selectedAmong(variants, name);
}

/** What Run would send. */
export const useRunSubject = () =>
  subjectOf(
    useLabView(),
    useRuns(useShallow(({ input, vars, picked, history }) => ({ input, vars, picked, history }))),
  );

export const useLife = (server: string): Life => useServers(({ lives }) => lives.get(server) ?? STOPPED);

export function useRecord(server: string): ServerRecord {
  const { trust } = useSession();
  useLab(({ view }) => view.manifest);
  return useStore(serverRecords, () => trust.recordOf(server));
}

/** What is wrong with the tools that the cases name, once the servers have listed theirs. */
export function useCallProblems(): Problem[] {
  const view = useLabView();
  const { validator } = useSession().services;
  const [problems, setProblems] = useState<Problem[]>([]);
  useEffect(() => {
    let isCurrent = true;
    void allCallProblems(view, validator).then((found) => isCurrent && setProblems(found));
    return () => void (isCurrent = false);
  }, [view, validator]);
  return problems;
}

export function useVariantProblem(view: VariantView): Problem | null {
  const { spec, read, problem } = view;
  const { validator } = useSession().services;
  const { data } = useQuery({
    queryKey: ["schemas", spec.files, read?.variant.schemaText, read?.variant.tools.map((tool) => tool.parameters)],
    queryFn: () => variantProblem(view, validator),
    enabled: read !== undefined && read.schemas.length > 0,
    staleTime: Infinity,
    gcTime: 10_000,
  });
  return problem ?? data ?? null;
}
