import type { LabFiles } from "../../core/lab/edit";

export const LESSON_ORDER = ["triage", "arithmetic", "orders", "calculator", "notes", "catalogue", "tickets", "skills"];
/** The first lesson, with its prompts and cases in French. */
export const FRENCH_LAB = "triage-fr";

/** Empty until the library is opened. */
export const SHIPPED = new Map<string, LabFiles>();

/** Labs to start a task of one's own from. They are not lessons, and have no recording. */
export const STARTER_NAMES = ["invoices", "context", "chat"] as const;
export const STARTERS = new Map<(typeof STARTER_NAMES)[number], LabFiles>();

export async function loadShipped(): Promise<void> {
  const labs: Record<string, [string, string][]> = await (await fetch("labs.json")).json();
  const labOf = (name: string) => ({ manifest: `${name}.lab.yaml`, files: new Map(labs[name]) });
  for (const name of [...LESSON_ORDER, FRENCH_LAB]) SHIPPED.set(name, labOf(name));
  for (const name of STARTER_NAMES) STARTERS.set(name, labOf(name));
}
