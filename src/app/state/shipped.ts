import type { LabFiles } from "../../core/lab/edit";

export const LESSON_ORDER = ["triage", "arithmetic", "orders", "calculator", "notes", "catalogue", "tickets", "skills"];
/** The first lesson, with its prompts and cases in French. */
export const FRENCH_LAB = "triage-fr";

/** Empty until the library is opened. */
export const SHIPPED = new Map<string, LabFiles>();

export async function loadShipped(): Promise<void> {
  const labs: Record<string, [string, string][]> = await (await fetch("labs.json")).json();
  for (const name of [...LESSON_ORDER, FRENCH_LAB])
    SHIPPED.set(name, { manifest: `${name}.lab.yaml`, files: new Map(labs[name]) });
}
