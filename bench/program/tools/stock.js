const STOCK = { kettle: 12, lamp: 37, chair: 54, mirror: 9, towel: 86, clock: 23, pillow: 48, rug: 5 };

export default ({ item }) => String(Object.hasOwn(STOCK, item) ? STOCK[item] : "unknown item");
