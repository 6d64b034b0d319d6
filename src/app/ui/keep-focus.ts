const REMEMBERED = 8;

const ancestorsOf = (element: HTMLElement | null): HTMLElement[] =>
  element ? [element, ...ancestorsOf(element.parentElement)] : [];

/**
 * When the focused element goes, the focus returns to what opened its dialog, or else to the nearest thing that held
 * it, from where Tab goes on. A neighbour would be a worse choice: the next key might delete that row too.
 */
export function keepFocus(): void {
  let trail: HTMLElement[][] = [];
  addEventListener("focusin", ({ target }) => {
    if (!(target instanceof HTMLElement)) return;
    const path = ancestorsOf(target);
    const dialog = target.closest("dialog");
    trail = [path, ...trail.filter((earlier) => !dialog || !earlier.includes(dialog))].slice(0, REMEMBERED);
  });
  // A click on nothing takes the focus away on purpose.
  addEventListener("pointerup", () => document.activeElement === document.body && (trail = []));
  new MutationObserver(() => {
    if (trail[0]?.[0]?.isConnected !== false || document.activeElement !== document.body) return;
    const isOfClosed = (path: HTMLElement[]) =>
      path.some((each) => each instanceof HTMLDialogElement && !each.isConnected);
    const heir = trail.find((path) => !isOfClosed(path))?.find((each) => each.checkVisibility());
    trail = [];
    if (!heir) return;
    if (heir.tabIndex < 0 && !heir.hasAttribute("tabindex")) {
      heir.tabIndex = -1;
      heir.addEventListener("blur", () => heir.removeAttribute("tabindex"), { once: true });
    }
    heir.focus({ preventScroll: true });
  }).observe(document.body, { childList: true, subtree: true });
}
