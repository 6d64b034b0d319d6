import { findFirefox, findOnPath } from "./find-browser.js";
import { installOnDebian } from "./install-on-debian.js";

const PACKAGES = {
  "firefox-esr": findFirefox,
  "webkit2gtk-driver": () => findOnPath("WebKitWebDriver"),
  xvfb: () => findOnPath("Xvfb"),
};
const missing = () => Object.keys(PACKAGES).filter((name) => !PACKAGES[name]());

if (missing().length > 0) installOnDebian(...missing());
if (missing().length > 0) {
  console.error(
    `These tests need Firefox (or FIREFOX_PATH), and WebKitGTK's driver with Xvfb. On Debian: sudo apt-get install ${missing().join(" ")}`,
  );
  process.exit(1);
}
