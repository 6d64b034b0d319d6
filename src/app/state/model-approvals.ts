// The models that each lab may choose for itself. This is kept in the browser, apart from the labs, which get shared.
import { persist } from "zustand/middleware";
import { createStore } from "zustand/vanilla";
import { isAllowedUnasked, isUsersOwn, type Engines, type LabChoice } from "../../core/job/targets";
import { settingsStorage } from "./preferences";

/** `any` is for a lab that the user began. `named` is for the Playwright helper, which follows the command's rule. */
export type Approved = "any" | string[] | { named: string | null };

export const modelApprovals = createStore<Record<string, Approved | undefined>>()(
  persist(() => ({}), { name: "etabli.models", version: 1, storage: settingsStorage() }),
);

/** With no model, the lab names only the engine. */
export const approvalKey = (address: string, model: string | null): string => JSON.stringify([address, model]);

export const rememberApproval = (lab: string, more: Approved): void =>
  void modelApprovals.setState(({ [lab]: known = [] }) => ({
    [lab]: Array.isArray(known) && Array.isArray(more) ? [...new Set([...known, ...more])] : more,
  }));

/** The model that the user has chosen too needs no approval. */
export function unapproved(choices: readonly LabChoice[], engines: Engines, approved: Approved = []): LabChoice[] {
  if (approved === "any") return [];
  if ("named" in approved) return choices.filter((choice) => !isAllowedUnasked(choice, engines, approved.named));
  return choices.filter(
    (choice) =>
      choice.target.mayCost &&
      !isUsersOwn(choice, engines) &&
      !approved.includes(approvalKey(choice.target.address, choice.model)),
  );
}
