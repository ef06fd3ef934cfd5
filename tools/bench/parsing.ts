// A conversion against the bare parse of its input. cli/benches/parsing.rs times both, in one process.
import { join } from "node:path";

import { awsModule } from "./inputs.ts";
import { folderOf, report, run, TWINFORM } from "./measure.ts";

const MOST_TIMES = 15;

const module = awsModule(400);
const convert = (target: string): string => run([TWINFORM, "convert", "-", `--to=${target}`], { input: module });
const files = {
  "main.tf": module,
  "cdk.tf.json": convert("json"),
  "main.ts": convert("typescript"),
  "main.py": convert("python"),
};
const folder = folderOf(files);

console.log(`A conversion with its round trip: at most ${MOST_TIMES} times the bare parse`);
const paths = Object.keys(files).map((name) => join(folder, name));
for (const line of run(["cargo", "bench", "--locked", "--bench=parsing", "--", ...paths])
  .trim()
  .split("\n")) {
  const { title, parse, conversion } = JSON.parse(line) as { title: string; parse: number; conversion: number };
  const figures = `${conversion.toFixed(2)} ms against ${parse.toFixed(3)} ms`;
  report(`${title}: ${figures}, ${(conversion / parse).toFixed(1)} times`, conversion / parse <= MOST_TIMES);
}
