import { fail, toProblem, type Attempt } from "../../core/base/problem";
import { fileText } from "../../core/exchange/file-text";

/** A folder's workbooks as CSV. Unpacking one means waiting, which the readers of a lab cannot do. */
export class Workbooks {
  private readonly known = new Map<string, { bytes: Buffer } & Attempt<string>>();
  private wanted = new Map<string, Buffer>();

  /** Empty until `whenRead` has unpacked these bytes. */
  text(path: string, bytes: Buffer): string {
    const known = this.known.get(path);
    if (known?.bytes.equals(bytes)) return known.problem ? fail(known.problem) : known.value;
    this.wanted.set(path, bytes);
    return "";
  }

  /** Runs `work` again until every workbook that it asks for has been unpacked. */
  async whenRead<T>(work: () => T): Promise<T> {
    const wanted = (this.wanted = new Map<string, Buffer>());
    try {
      const result = work();
      if (wanted.size === 0) return result;
    } catch (error) {
      if (wanted.size === 0) throw error;
    }
    for (const [path, bytes] of wanted)
      await fileText(path, bytes).then(
        (value) => this.known.set(path, { bytes, value }),
        (error: unknown) => this.known.set(path, { bytes, problem: toProblem(error) }),
      );
    return this.whenRead(work);
  }
}
