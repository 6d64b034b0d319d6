const STOCK = { bouilloire: 12, lampe: 37, chaise: 54, miroir: 9, serviette: 86, horloge: 23, oreiller: 48, coussin: 5 };

export default ({ article }) => String(Object.hasOwn(STOCK, article) ? STOCK[article] : "article inconnu");
