/** What a reply was read as, and whether that is one of the accepted answers. */
export interface Reading {
  /** Null if it gives no answer. */
  read: string | null;
  pass: boolean;
  /** Code cannot tell. It has then not passed. */
  unsure?: true;
}

/** What a reader knows besides the reply and the accepted answers. */
export interface Asked {
  question: string;
  /** Every answer of the column, where they are few. */
  labels: readonly string[];
  tolerance: number;
}

/** `reply` is plain prose. */
export type Reader = (reply: string, keys: readonly string[], asked: Asked) => Reading;

export const wrong = (read: string | null): Reading => ({ read, pass: false });
export const unsure = (read: string | null): Reading => ({ read, pass: false, unsure: true });
