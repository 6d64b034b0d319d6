// Firefox cuts a page's requests as soon as a reload begins, and lets the page go on until the new one has come.
import { createStore } from "zustand/vanilla";

/** No event says that the user stayed after all. */
const STAYED_MS = 5000;

/** While it is true, a failed request says nothing of the engine. */
export const leaving = createStore<boolean>(() => false);

addEventListener("beforeunload", () => {
  leaving.setState(true, true);
  setTimeout(() => leaving.setState(false, true), STAYED_MS);
});
