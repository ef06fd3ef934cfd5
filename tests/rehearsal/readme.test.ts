// A project runs as it was written: by the commands in its own README, with nothing linked in.
import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { ROOT, TWINFORM, WORK } from "../conformance/harness/folders.ts";
import { run } from "../conformance/harness/process.ts";

const MODULE = join(ROOT, "tests/modules/pets");

/** Each language meets each library and each kind of bindings. */
const PROJECTS = {
  generated: [
    { language: "typescript", library: "cdktn" },
    { language: "python", library: "cdktn" },
  ],
  prebuilt: [
    { language: "typescript", library: "cdktf" },
    { language: "python", library: "cdktf" },
    { language: "typescript", library: "cdktn" },
  ],
};

describe("a project", { concurrency: 2 }, () => {
  for (const [bindings, projects] of Object.entries(PROJECTS)) {
    // One at a time: two runs of npx that install the same generator break its folder for good.
    describe(`with ${bindings} bindings`, { concurrency: 1 }, () => {
      for (const { language, library } of projects) {
        it(`in ${language}, for ${library}, installs and passes its unit test`, () =>
          follow(language, library, bindings));
      }
    });
  }
});

async function follow(language: string, library: string, bindings: string): Promise<void> {
  const folder = join(WORK, "projects", `${language}-${library}-${bindings}`);
  rmSync(folder, { recursive: true, force: true });
  await run(
    TWINFORM,
    ["convert", MODULE, "--to", language, "--library", library, "--bindings", bindings, "--out", folder],
    ROOT,
  );

  const [setUp = [], plan = []] = commandsInReadme(folder);
  const shell = (commands: string[]): Promise<string> =>
    run("bash", ["-ec", `exec 2>&1\n${commands.join("\n")}`], folder, { TF_CLI_ARGS_plan: "-no-color" });
  assert.match(await shell(setUp), /\b2 passed\b/);
  const activate = setUp.filter((command) => command.includes("activate"));
  if (language === "typescript") await shell(["npm run check"]);

  // Prebuilt bindings pin a provider version that the mirror lacks.
  if (bindings === "generated") {
    assert.match(await shell([...activate, ...plan]), /\b2 to add\b/);
    assert.ok(existsSync(join(folder, "cdktf.out/stacks/main/greeting.tftpl")));
  }

  const main = join(folder, language === "python" ? "main.py" : "main.ts");
  writeFileSync(main, readFileSync(main, "utf8").replace('"_"', '"-"'));
  await assert.rejects(shell([...activate, ...setUp.slice(-1)]), /\b1 failed, 1 passed\b/);
}

function commandsInReadme(project: string): string[][] {
  const blocks = readFileSync(join(project, "README.md"), "utf8").matchAll(/^```sh\n([^]*?)\n```/gm);
  return [...blocks].map(([, commands = ""]) => commands.split("\n"));
}
