// How long it takes to refuse what is past a limit, with 1 GB of memory, natively and in WebAssembly.
import { spawnSync } from "node:child_process";
import { resolve } from "node:path";

import { repeat } from "./inputs.ts";
import { type Files, folderOf, report, TWINFORM } from "./measure.ts";

const MOST_MILLISECONDS = 2000;
const MEMORY = 1e9;
const STACK = 'import { App, TerraformStack } from "cdktn";\nconst stack = new TerraformStack(new App(), "a");\n';

const local = (value: string): Files => ({ "main.tf": `locals {\n  a = ${value}\n}\n` });
const numbered = (count: number, make: (at: number) => [string, string]): Files =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => make(at)));
const call = (name: string, source: string): string => `module "${name}" {\n  source = "${source}"\n}\n`;
const counted = (count: string): Files => ({ "main.tf": `resource "terraform_data" "a" {\n  count = ${count}\n}\n` });

/** The command, what its message must say, and the input. */
const CASES: Record<string, ["convert" | "check", RegExp, Files]> = {
  "a module's size": ["convert", /32 MiB/, local(`"${"a".repeat(40 << 20)}"`)],
  "its files": ["convert", /2000 files/, numbered(2001, (at) => [`${at}.tf`, ""])],
  "its values": ["convert", /lines, items and steps/, local(`[${"1,".repeat(2e6)}]`)],
  brackets: ["convert", /nested/, local("[".repeat(1e5) + "]".repeat(1e5))],
  operators: ["convert", /operators/, local(`1${" + 1".repeat(1e5)}`)],
  "brackets in JSON": ["convert", /nested/, { "a.tf.json": `{"locals":{"a":${"[".repeat(1e5)}${"]".repeat(1e5)}}}` }],
  "a module that includes itself": ["convert", /itself/, { "main.tf": call("a", "./") }],
  "modules that double": [
    "check",
    /100000/,
    numbered(31, (at) => [`${"m/".repeat(at)}main.tf`, at < 30 ? call("a", "./m") + call("b", "./m") : ""]),
  ],
  instances: ["check", /10000/, counted("1000000000")],
  "evaluation steps": [
    "check",
    /steps/,
    counted(`length([${repeat(3, () => "for a in range(1000) : length([")}for a in range(1000) : a])])])])`),
  ],
  "brackets in code": ["convert", /nested/, { "main.ts": `${STACK}${"[".repeat(1e5)}${"]".repeat(1e5)};` }],
  "an endless loop in TypeScript": ["convert", /steps/, { "main.ts": `${STACK}for (let a = 0; ; a++);` }],
  "an endless loop in Python": ["convert", /steps/, { "main.py": "import cdktn\na = 0\nwhile True:\n    a += 1\n" }],
  "endless recursion": ["convert", /deep/, { "main.ts": `${STACK}const f = () => f();\nf();` }],
  "a string that doubles": ["convert", /MiB/, { "main.ts": `${STACK}for (let a = "a"; ; a += a);` }],
  "endless constructs": [
    "convert",
    /50000 constructs/,
    { "main.ts": `${STACK}for (let a = 0; ; a++) new TerraformStack(stack.node.scope, "s" + a);` },
  ],
};

console.log(`Refusals, as whole processes with 1 GB: under ${MOST_MILLISECONDS} ms`);
for (const [name, [command, message, files]] of Object.entries(CASES)) {
  const folder = folderOf(files);
  const capped = ["-c", `ulimit -v ${Math.floor(MEMORY / 1024)} && exec "$@"`, "-", TWINFORM];
  const native = time("sh", [...capped, command, folder, ...(command === "convert" ? ["--to=json"] : [])], message);
  const pages = `--wasm-max-mem-pages=${Math.floor(MEMORY / 2 ** 16)}`;
  const wasm = time("node", [pages, resolve("tools/bench/call-library.ts"), command, folder], message);
  report(
    `${name}: ${native.toFixed(0)} ms, and ${wasm.toFixed(0)} ms in WebAssembly`,
    Math.max(native, wasm) < MOST_MILLISECONDS,
  );
}

/** `NaN` if the process did not end with the message. */
function time(program: string, args: string[], message: RegExp): number {
  const start = performance.now();
  const { stdout, stderr, signal } = spawnSync(program, args, { encoding: "utf8", maxBuffer: 2 ** 30 });
  if (!signal && message.test(stdout + stderr)) return performance.now() - start;
  console.log(`  ${program} said: ${(stdout + stderr).slice(0, 400)}`);
  return NaN;
}
