// The models that each lab may choose for itself. This is kept in the browser, apart from the labs, which get shared.
import { persist } from "zustand/middleware";
import { createStore } from "zustand/vanilla";
import { chooseTarget, type Engines, type LabChoice } from "../../core/job/targets";
import { settingsStorage } from "./preferences";

/** `any` is for a lab that the user began. */
export type Approved = "any" | readonly string[];

export const modelApprovals = createStore<Record<string, Approved | undefined>>()(
  persist(() => ({}), { name: "etabli.models", version: 1, storage: settingsStorage() }),
);

/** With no model, the lab names only the engine. */
export const approvalKey = (address: string, model: string | null): string => JSON.stringify([address, model]);

export const approveModels = (lab: string, more: Approved): void =>
  void modelApprovals.setState(({ [lab]: known = [] }) => ({
    [lab]: known === "any" || more === "any" ? "any" : [...new Set([...known, ...more])],
  }));

/** The model that the user has chosen too needs no approval. */
export function unapproved(choices: readonly LabChoice[], engines: Engines, approved: Approved = []): LabChoice[] {
  if (approved === "any") return [];
  return choices.filter(({ model, target }) => {
    const own = chooseTarget(engines).value;
    const isOwn = own?.address === target.address && own.model === target.model;
    return target.mayCost && !isOwn && !approved.includes(approvalKey(target.address, model));
  });
}
