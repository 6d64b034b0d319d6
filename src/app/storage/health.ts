import { create } from "zustand";
import { errorText } from "../../core/text";

/** Why the browser's storage last failed, until a lab is saved again. */
export const useStorageFailure = create<string | null>(() => null);

/** Work goes on in memory when storage fails, and the header says so. */
export async function stored<T>(work: () => Promise<T>): Promise<T | undefined> {
  try {
    return await work();
  } catch (error) {
    useStorageFailure.setState(errorText(error) || String(error), true);
    return undefined;
  }
}
