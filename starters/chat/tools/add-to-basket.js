export default function ({ product, quantity }, { state }) {
  state[product] = (state[product] ?? 0) + quantity;
  console.log("basket", state);
  return { basket: state };
}
