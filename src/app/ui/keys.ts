export const IS_APPLE = /Mac|iPhone|iPad/.test(navigator.userAgent);

export const isInField = (target: EventTarget | null): boolean =>
  target instanceof Element && target.closest("input, textarea, select, [contenteditable], .monaco-editor") !== null;
