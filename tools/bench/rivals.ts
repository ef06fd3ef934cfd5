// Whole processes against `cdktn convert`, and against running a program with the real library.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { mirroredVersion } from "../../tests/conformance/harness/bindings.ts";
import { TOOLS } from "../../tests/conformance/harness/folders.ts";
import { LIBRARY_VERSIONS } from "../../tests/conformance/targets/target.ts";
import { awsModule } from "./inputs.ts";
import { folderOf, lineCount, medianTime, report, run, TWINFORM } from "./measure.ts";

const [OUR_RUNS, THEIR_RUNS] = [51, 3];
/** Kept between runs, since the packages are large. */
const INSTALLED = join(TOOLS, "rivals");

const module = awsModule(400);
const folder = folderOf({ "main.tf": module });

console.log(`An AWS module of ${lineCount(module)} lines to TypeScript: at least 300 times as fast`);
compare(["convert", folder, "--to=typescript"], "cdktn convert", timeCdktnConvert(), 300);
console.log("Its code to JSON: at least 50 times as fast");
for (const language of ["typescript", "python"]) {
  const project = installProject(language);
  const { app } = JSON.parse(readFileSync(join(project, "cdktf.json"), "utf8")) as { app: string };
  const env = { ...process.env, PATH: `${join(project, ".venv/bin")}:${process.env["PATH"]}` };
  compare(["convert", project, "--to=json"], app, medianTime(THEIR_RUNS, app.split(" "), { cwd: project, env }), 50);
}

function compare(args: string[], rival: string, theirs: number, target: number): void {
  const ours = medianTime(OUR_RUNS, [TWINFORM, ...args]);
  const figures = `${ours.toFixed(1)} ms against ${theirs.toFixed(0)} ms for ${rival}`;
  report(`${figures}: ${(theirs / ours).toFixed(0)} times`, theirs / ours >= target);
}

function timeCdktnConvert(): number {
  const cwd = join(INSTALLED, "cli");
  mkdirSync(cwd, { recursive: true });
  writeFileSync(
    join(cwd, "cdktf.json"),
    JSON.stringify({ language: "typescript", app: "true", sendCrashReports: false }),
  );
  run(["npm", "install", "--prefix", cwd, "--ignore-scripts", `cdktn-cli@${LIBRARY_VERSIONS.cdktn}`]);
  const provider = `--provider=hashicorp/aws@${mirroredVersion("hashicorp/aws")}`;
  const cache = `--experimental-provider-schema-cache-path=${join(cwd, "schemas")}`;
  mkdirSync(join(cwd, "schemas"), { recursive: true });
  return medianTime(THEIR_RUNS, [join(cwd, "node_modules/.bin/cdktn"), "convert", provider, cache], {
    cwd,
    input: module,
  });
}

/** With the prebuilt bindings, as Twinform writes it. */
function installProject(language: string): string {
  const cwd = join(INSTALLED, language);
  run([TWINFORM, "convert", folder, `--to=${language}`, `--out=${cwd}`, "--force"]);
  if (language === "typescript") run(["npm", "install"], { cwd });
  else if (!existsSync(join(cwd, ".venv/installed"))) {
    run(["sh", "-c", "python3 -m venv .venv && .venv/bin/pip install . && touch .venv/installed"], { cwd });
  }
  return cwd;
}
