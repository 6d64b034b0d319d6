// The build tools refuse some versions of Node, each in its own words and only after a long install.
const [major, minor] = process.versions.node.split(".").map(Number);

if (!(major > 22 || (major === 22 && minor >= 12) || (major === 20 && minor >= 19))) {
  console.error(
    `Établi's build needs Node 20.19 or a later 20, or Node 22.12 or later, and this is ${process.versions.node}. Install the current LTS from nodejs.org.`,
  );
  process.exit(1);
}
