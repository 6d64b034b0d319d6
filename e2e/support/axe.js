import { AxeBuilder } from "@axe-core/playwright";

/** What axe finds on the page, or in the part that `narrow` leaves, a line for each rule. */
export async function violations(page, narrow = (axe) => axe) {
  // Every rule runs. This only spares a second page, which is for frames, and the details of each element that passes.
  const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ["violations"] });
  const { violations: found } = await narrow(axe).analyze();
  return found.map(({ id, nodes: [node] }) => `${id} ${node.html.slice(0, 150)} ${node.any[0]?.message ?? ""}`);
}
