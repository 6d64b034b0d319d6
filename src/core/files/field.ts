import { asNumber, isObject, own, type Json, type JsonObject, type JsonPath } from "../base/json";
import { isNumeric, type Numeric } from "../base/numbers";
import { fail, placed, type Kind, type Place, type Problem } from "../base/problem";
import { closest } from "../base/text";
import type { DataFile } from "./document";
import { labPath } from "./files";

/** A value in a lab file, read as the kind it should be; otherwise the problem names its key, file and line. */
export class Field {
  readonly value: Json | undefined;
  readonly path: JsonPath;
  private readonly file: DataFile;

  constructor(file: DataFile, path: JsonPath = [], ...value: [] | [Json | undefined]) {
    this.file = file;
    this.path = path;
    this.value = value.length === 0 ? file.value : value[0];
  }

  get place(): Place {
    return this.file.placeOf(this.path);
  }

  /** `null` unsets, so it reads as absent. */
  get isSet(): boolean {
    return this.value !== undefined && this.value !== null;
  }

  at(key: string): Field {
    return new Field(this.file, [...this.path, key], own(this.value, key));
  }

  /** This field as a file of its own, for whatever is checked later. */
  get asFile(): DataFile {
    return { value: this.value ?? null, placeOf: (path) => this.file.placeOf([...this.path, ...path]) };
  }

  /** The same place with another value, such as the JSON that its text spells. */
  holding(value: Json): Field {
    return new Field(this.file, this.path, value);
  }

  fail(problem: Problem): never {
    return fail({ ...problem, at: this.place });
  }

  /** An item of a list goes by the list's. */
  private get key(): string {
    return this.path.findLast((part) => typeof part === "string") ?? "";
  }

  mustBe(kind: Kind): never {
    const { key } = this;
    return this.fail(this.value === undefined ? { code: "missing-key", key } : { code: "wrong-kind", key, kind });
  }

  optional<T>(read: (field: Field) => T): T | null {
    return this.isSet ? read(this) : null;
  }

  text(): string {
    return typeof this.value === "string" ? this.value : this.mustBe("text");
  }

  name(): string {
    return this.text().trim() === "" ? this.mustBe("filled") : this.text();
  }

  filePath(): string {
    const { value } = this;
    if (typeof value !== "string" || value === "") return this.mustBe("path");
    return placed(
      () => this.place,
      () => labPath(value),
    );
  }

  /** The file that this names, with what `read` makes of it. */
  withFile<T>(read: (path: string) => T): T {
    return placed(
      () => this.place,
      () => read(this.filePath()),
    );
  }

  boolean(): boolean {
    return typeof this.value === "boolean" ? this.value : this.mustBe("boolean");
  }

  number(kind: "number" | "count" | "positive"): number {
    const value = asNumber(this.value);
    const least = { number: 0, count: 0, positive: 1 }[kind];
    const isWhole = kind === "count" || kind === "positive";
    const fits = value !== null && value >= least && (!isWhole || Number.isSafeInteger(value));
    return fits ? value : this.mustBe(kind);
  }

  numeric(): Numeric {
    return isNumeric(this.value) ? this.value : this.mustBe("signed");
  }

  oneOf<const Choice extends string>(choices: readonly Choice[]): Choice {
    const chosen = choices.find((choice) => choice === this.value);
    return chosen ?? this.fail({ code: "unknown-choice", key: this.key, choices: [...choices] });
  }

  items(): Field[] {
    if (!Array.isArray(this.value)) return this.mustBe("list");
    return this.value.map((item, index) => new Field(this.file, [...this.path, index], item));
  }

  object(kind: Kind = "map"): JsonObject {
    return isObject(this.value) ? this.value : this.mustBe(kind);
  }

  /** Checks that this is a map with no key but these and `x-` extensions. */
  only(known: readonly string[]): this {
    const key = Object.keys(this.object()).find((name) => !known.includes(name) && !name.startsWith("x-"));
    if (key !== undefined) this.at(key).fail({ code: "unknown-key", key, suggestion: closest(key, known) });
    return this;
  }
}

export function checkUnique(names: readonly Field[]): void {
  const seen = new Set<string>();
  for (const field of names) {
    if (seen.has(field.text())) field.fail({ code: "duplicate-name", name: field.text() });
    seen.add(field.text());
  }
}
