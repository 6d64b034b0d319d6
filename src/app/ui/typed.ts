import { useState, type ChangeEvent } from "react";

/** A text area's props. It shows what is typed until the focus goes, since a stored value may come back spelt otherwise. */
export function useTyped(stored: string, onChange: (text: string) => void) {
  const [draft, setDraft] = useState<string | null>(null);
  return {
    value: draft ?? stored,
    onChange: ({ target }: ChangeEvent<HTMLTextAreaElement>) => {
      setDraft(target.value);
      onChange(target.value);
    },
    onBlur: () => setDraft(null),
  };
}
