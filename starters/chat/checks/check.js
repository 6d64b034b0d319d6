// The model must say what the basket really holds.
export default function ({ reply, state }) {
  const held = Object.values(state);
  const numbers = reply.match(/\d+/g) ?? [];
  return {
    pass: held.length === 1 && numbers.includes(String(held[0])),
    reason: "The basket holds " + JSON.stringify(state),
  };
}
