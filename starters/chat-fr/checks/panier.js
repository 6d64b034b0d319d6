// Le modèle doit dire ce que le panier contient vraiment.
export default function ({ reply, state }) {
  const quantites = Object.values(state);
  const nombres = reply.match(/\d+/g) ?? [];
  return {
    pass: quantites.length === 1 && nombres.includes(String(quantites[0])),
    reason: "Le panier contient " + JSON.stringify(state),
  };
}
