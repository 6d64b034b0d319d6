// Prints the workbook on standard input as CSV, or a problem as JSON. A process of its own, since a folder is read without waiting.
import { buffer } from "node:stream/consumers";
import { toProblem } from "../core/base/problem";
import { workbookAsCsv } from "../core/exchange/workbook";

try {
  process.stdout.write(await workbookAsCsv(process.argv[2] ?? "", new Uint8Array(await buffer(process.stdin))));
} catch (error) {
  process.stdout.write(JSON.stringify(toProblem(error)));
  process.exitCode = 1;
}
