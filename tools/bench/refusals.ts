// Measures how long it takes to refuse input that exceeds a limit, with 1 GB of memory, natively and in WebAssembly.
import { spawnSync } from "node:child_process";
import { resolve } from "node:path";

import { repeat } from "./inputs.ts";
import { type Files, folderOf, report, TWINFORM } from "./measure.ts";

const MOST_MILLISECONDS = 2000;
const MEMORY = 1e9;
const STACK = 'import { App, TerraformStack } from "cdktn";\nconst stack = new TerraformStack(new App(), "a");\n';

const local = (value: string): Files => ({ "main.tf": `locals {\n  a = ${value}\n}\n` });
const numbered = (count: number, make: (index: number) => [string, string]): Files =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => make(index)));
const call = (name: string, source: string): string => `module "${name}" {\n  source = "${source}"\n}\n`;
const counted = (count: string): Files => ({ "main.tf": `resource "terraform_data" "a" {\n  count = ${count}\n}\n` });

/** The command, the code of its diagnostic and the limit that the message must give, and the input. */
const CASES: Record<string, ["convert" | "check", [code: string, limit?: number], Files]> = {
  "a module's size": ["convert", ["module-too-large", 32], local(`"${"a".repeat(40 << 20)}"`)],
  "its files": ["convert", ["module-too-large", 2000], numbered(2001, (index) => [`${index}.tf`, ""])],
  "its values": ["convert", ["module-too-large", 500_000], local(`[${"1,".repeat(2e6)}]`)],
  brackets: ["convert", ["expression-too-complex"], local("[".repeat(1e5) + "]".repeat(1e5))],
  operators: ["convert", ["expression-too-complex"], local(`1${" + 1".repeat(1e5)}`)],
  "brackets in JSON": [
    "convert",
    ["expression-too-complex"],
    { "a.tf.json": `{"locals":{"a":${"[".repeat(1e5)}${"]".repeat(1e5)}}}` },
  ],
  "a module that includes itself": ["convert", ["module-cycle"], { "main.tf": call("a", "./") }],
  "modules that double": [
    "check",
    ["graph-too-large", 100_000],
    numbered(31, (index) => [`${"m/".repeat(index)}main.tf`, index < 30 ? call("a", "./m") + call("b", "./m") : ""]),
  ],
  instances: ["check", ["too-many-instances", 10_000], counted("1000000000")],
  "evaluation steps": [
    "check",
    ["evaluation-limit"],
    counted(`length([${repeat(3, () => "for a in range(1000) : length([")}for a in range(1000) : a])])])])`),
  ],
  "brackets in code": ["convert", ["code-too-complex"], { "main.ts": `${STACK}${"[".repeat(1e5)}${"]".repeat(1e5)};` }],
  "an endless loop in TypeScript": ["convert", ["program-limit", 10], { "main.ts": `${STACK}for (let a = 0; ; a++);` }],
  "an endless loop in Python": [
    "convert",
    ["program-limit", 10],
    { "main.py": "import cdktn\na = 0\nwhile True:\n    a += 1\n" },
  ],
  "endless recursion": ["convert", ["program-limit", 3000], { "main.ts": `${STACK}const f = () => f();\nf();` }],
  "a string that doubles": ["convert", ["program-limit", 32], { "main.ts": `${STACK}for (let a = "a"; ; a += a);` }],
  "endless constructs": [
    "convert",
    ["program-limit", 50_000],
    { "main.ts": `${STACK}for (let a = 0; ; a++) new TerraformStack(stack.node.scope, "s" + a);` },
  ],
};

console.log(`Refusals, as whole processes with 1 GB: under ${MOST_MILLISECONDS} ms`);
for (const [name, [command, [code, limit], files]] of Object.entries(CASES)) {
  const folder = folderOf(files);
  const capped = ["-c", `ulimit -v ${Math.floor(MEMORY / 1024)} && exec "$@"`, "-", TWINFORM];
  const diagnostic = new RegExp(`\\[${code}\\]: (.*${limit ? `\\b${limit}\\b` : ""}.*)`);
  const native = time("sh", [...capped, command, folder, ...(command === "convert" ? ["--to=json"] : [])], (output) =>
    diagnostic.test(output),
  );
  // The library's script prints no codes, so its message must be the native one. Only the limit may differ.
  const message = withoutNumbers(diagnostic.exec(native.output)?.[1] ?? code);
  const pages = `--wasm-max-mem-pages=${Math.floor(MEMORY / 2 ** 16)}`;
  const wasm = time("node", [pages, resolve("tools/bench/call-library.ts"), command, folder], (output) =>
    withoutNumbers(output).includes(message),
  );
  report(
    `${name}: ${native.milliseconds.toFixed(0)} ms, and ${wasm.milliseconds.toFixed(0)} ms in WebAssembly`,
    Math.max(native.milliseconds, wasm.milliseconds) < MOST_MILLISECONDS,
  );
}

/** The time is `NaN` if the process was killed, or did not print what is expected. */
function time(
  program: string,
  args: string[],
  isExpected: (output: string) => boolean,
): { milliseconds: number; output: string } {
  const start = performance.now();
  const { stdout, stderr, signal } = spawnSync(program, args, { encoding: "utf8", maxBuffer: 2 ** 30 });
  const [milliseconds, output] = [performance.now() - start, stdout + stderr];
  if (!signal && isExpected(output)) return { milliseconds, output };
  console.log(`  ${program} printed: ${output.slice(0, 400)}`);
  return { milliseconds: NaN, output };
}

function withoutNumbers(text: string): string {
  return text.replaceAll(/\d+/g, "");
}
