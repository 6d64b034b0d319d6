// The hand-ins that an instructor has dropped on this lab. They are not stored: their runs are, under no learner's name.
import { createStore } from "zustand/vanilla";
import type { Received } from "../../../core/exchange/received";
import type { Inspection } from "../../../core/grading/grade";

class Classroom {
  received: readonly Received[] = [];
  /** By the hash of an answer. */
  inspections: ReadonlyMap<string, Inspection> = new Map();
  hidesNames = false;
  /** The learners who are compared: two at most. */
  picked: readonly Received[] = [];
}

export const openClassroom = () => createStore(() => new Classroom());
