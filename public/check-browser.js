// Runs before the page, whose code an old browser may not even parse. So it is ES5, and holds its own two messages.
(function () {
  function has(owner, name) {
    return Boolean(window[owner]) && (name in window[owner] || name in (window[owner].prototype || {}));
  }

  // Of all that the page needs, these came last: in Chrome 120, in Firefox 125 and in Safari 17.4.
  var isRecent =
    has("URL", "canParse") &&
    has("Intl", "Segmenter") &&
    has("HTMLElement", "popover") &&
    has("AbortSignal", "any") &&
    has("Element", "checkVisibility");
  if (isRecent) return;

  var root = document.getElementById("root");
  root.outerHTML =
    '<main role="alert" style="max-width: 36em; margin: 4em auto; padding: 1em; font: 18px/1.5 sans-serif">' +
    '<p lang="en">This browser is too old for Établi. Update it, or use Chrome or Edge 120, Firefox 125, Safari 17.4, ' +
    "or a later version.</p><br>" +
    '<p lang="fr">Ce navigateur est trop ancien pour Établi. Mettez-le à jour, ou prenez Chrome ou Edge 120, ' +
    "Firefox 125, Safari 17.4, ou une version plus récente.</p></main>";
})();
