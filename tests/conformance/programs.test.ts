// Runs each construct program with the real library. Twinform, which only reads it, must give the same stacks.
import assert from "node:assert/strict";
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { after, describe, it } from "node:test";
import { ROOT, TWINFORM, WORK } from "./harness/folders.ts";
import { run } from "./harness/process.ts";
import { PROGRAMS, type Program } from "./programs/catalog.ts";
import { stopPython, synthesizePython } from "./programs/python.ts";
import { differences, readStacks, stackFolders } from "./programs/stacks.ts";
import { synthesizeTypeScript } from "./programs/typescript.ts";

const syntheses = new Map<Program, Promise<string>>();

after(stopPython);

describe("programs", { concurrency: Math.min(availableParallelism(), 4) }, () => {
  for (const program of PROGRAMS) {
    describe(program.name, { concurrency: 1 }, () => {
      it("synthesizes with the real library", async () => {
        assert.notEqual(stackFolders(await synthesis(program)).size, 0);
      });
      it("converts to the same stacks", () => convertsToTheSame(program));
      it("converts to formatted HCL", async () => {
        await run("tofu", ["fmt", "-check", "-diff", "-recursive"], await convert(program, "hcl"));
      });
    });
  }
});

it("the comparison of stacks fails on a changed value, a changed asset and a lost stack", async () => {
  const program = PROGRAMS.find(({ name }) => name === "typescript/assets");
  assert.ok(program);
  const [real, copy] = [await synthesis(program), join(WORK, "programs/tampered")];
  rmSync(copy, { recursive: true, force: true });
  cpSync(real, copy, { recursive: true });
  const found = (): string => differences(readStacks(real), readStacks(copy)).join("\n");
  assert.equal(found(), "");

  const file = join(copy, "thumbnails/cdk.tf.json");
  writeFileSync(file, readFileSync(file, "utf8").replace('"640"', "640"));
  writeFileSync(join(copy, "thumbnails/assets/pinned/v1/404.txt"), "");
  assert.match(found(), /maxWidth\n.*"640"\n.*640\n[^]*404\.txt/);

  rmSync(file);
  assert.match(found(), /^thumbnails\n.*\n.*nothing$/);
});

/** The folder of the real library's stacks. A program runs in a copy, so Twinform sees no bindings and no results. */
function synthesis(program: Program): Promise<string> {
  const stacks = syntheses.get(program) ?? synthesize(program);
  syntheses.set(program, stacks);
  return stacks;
}

async function synthesize(program: Program): Promise<string> {
  const project = emptyPath(program, "project");
  cpSync(program.folder, project, { recursive: true });
  await (program.language === "python" ? synthesizePython : synthesizeTypeScript)(program, project);
  return join(project, "cdktf.out/stacks");
}

async function convertsToTheSame(program: Program): Promise<void> {
  const [real, converted] = [await synthesis(program), await convert(program, "json")];
  const expected = readStacks(real);
  const found = differences(expected, readStacks(converted));
  assert.ok(found.length === 0, [`${converted} differs from ${real}`, ...found].join("\n\n"));
  const isSingle = Object.keys(expected).length === 1;
  assert.equal(existsSync(join(converted, "cdk.tf.json")), isSingle, "only several stacks get a folder each");
}

async function convert(program: Program, form: string): Promise<string> {
  const out = emptyPath(program, form);
  const environment = Object.entries(program.environment).flatMap(([name, value]) => ["--env", `${name}=${value}`]);
  await run(TWINFORM, ["convert", program.folder, "--to", form, "--out", out, ...environment], ROOT);
  return out;
}

function emptyPath(program: Program, name: string): string {
  const path = join(WORK, "programs", program.name, name);
  rmSync(path, { recursive: true, force: true });
  return path;
}
