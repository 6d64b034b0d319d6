// The hand-ins that an instructor has dropped on this lab. They are not stored: their runs are, under no learner's name.
import { createStore } from "zustand/vanilla";
import type { Inspection } from "../../../core/analysis/grading/grade";
import type { Received } from "../../../core/lab/hand-in/received";

class Classroom {
  received: readonly Received[] = [];
  /** By the hash of an answer. */
  inspections: ReadonlyMap<string, Inspection> = new Map();
  hidesNames = false;
  /** The learners who are compared: two at most. */
  picked: readonly Received[] = [];
}

export const openClassroom = () => createStore(() => new Classroom());
