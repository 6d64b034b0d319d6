import type { Json } from "../base/json";

export const json = (value: Json): string => `${JSON.stringify(value, null, 2)}\n`;
