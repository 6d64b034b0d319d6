import { create } from "zustand";
import type { Fault } from "../../core/engines/faults";

/** Not stored: a reload always turns it off. */
export const useFault = create<Fault | null>(() => null);
