import { jsonText, type Json } from "../base/json";

export const json = (value: Json): string => `${jsonText(value, 2)}\n`;
