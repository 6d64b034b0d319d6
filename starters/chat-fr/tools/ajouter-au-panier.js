export default function ({ produit, quantite }, { state }) {
  state[produit] = (state[produit] ?? 0) + quantite;
  console.log("panier", state);
  return { panier: state };
}
