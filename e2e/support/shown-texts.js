// Every text that a page shows or gives to a screen reader, for however short a time.

/** Runs in the page. */
function collect() {
  const ATTRIBUTES = ["aria-label", "aria-description", "aria-valuetext", "title", "placeholder", "alt"];
  // These hold files, identifiers, and what is exchanged with a model or a server.
  const VERBATIM = "pre, code, textarea, style, script, .view-lines";
  const texts = (window.shownTexts = new Set());
  function read(node) {
    if (node instanceof Text && node.parentElement && !node.parentElement.closest(VERBATIM)) texts.add(node.data);
    if (node instanceof Element) for (const name of ATTRIBUTES) texts.add(node.getAttribute(name) ?? "");
    node.childNodes.forEach(read);
  }
  new MutationObserver((changes) => {
    for (const { type, target, addedNodes } of changes) (type === "childList" ? addedNodes : [target]).forEach(read);
  }).observe(document, { subtree: true, childList: true, characterData: true, attributeFilter: ATTRIBUTES });
}

/** Gives a function that lists the texts shown so far. */
export async function watchTexts(page) {
  await page.addInitScript(collect);
  return () => page.evaluate(() => [...window.shownTexts]);
}
