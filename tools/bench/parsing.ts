// A conversion against the bare parse of its input. cli/benches/parsing.rs times both, in one process.
import { join } from "node:path";

import { awsModule } from "./inputs.ts";
import { folderOf, report, run, TWINFORM } from "./measure.ts";

/** The targets for HCL to code, as multiples of the bare parse. */
const MOST_TIMES = { checked: 15, unchecked: 7 };

/** The times are in milliseconds. */
interface Timing {
  title: string;
  toCode: boolean;
  parse: number;
  checked: number;
  unchecked: number;
}

const module = awsModule(400);
const convert = (target: string): string => run([TWINFORM, "convert", "-", `--to=${target}`], { input: module });
const files = {
  "main.tf": module,
  "cdk.tf.json": convert("json"),
  "main.ts": convert("typescript"),
  "main.py": convert("python"),
};
const folder = folderOf(files);

console.log(
  `Against the bare parse. For HCL to code: at most ${MOST_TIMES.unchecked} times, or ${MOST_TIMES.checked} with the round trip`,
);
const paths = Object.keys(files).map((name) => join(folder, name));
for (const line of run(["cargo", "bench", "--locked", "--bench=parsing", "--", ...paths])
  .trim()
  .split("\n")) {
  const { title, parse, checked, unchecked, toCode } = JSON.parse(line) as Timing;
  const against = (time: number): string => `${time.toFixed(2)} ms, ${(time / parse).toFixed(1)} times`;
  const figures = `parse ${parse.toFixed(3)} ms; conversion ${against(unchecked)}; with the round trip ${against(checked)}`;
  const meetsTargets = checked / parse <= MOST_TIMES.checked && unchecked / parse <= MOST_TIMES.unchecked;
  report(`${title}: ${figures}`, meetsTargets || !toCode);
}
