// What the page downloads, run with the real tools.
import assert from "node:assert/strict";
import { cpSync, mkdirSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";

import type { Download } from "playwright-core";

import { emptyFolder } from "../browser/folders.ts";
import { visit } from "../browser/site.ts";
import { mismatches } from "../conformance/comparison/compare.ts";
import type { SourceFile } from "../conformance/comparison/configuration.ts";
import { ROOT } from "../conformance/harness/folders.ts";
import { run } from "../conformance/harness/process.ts";
import type { Plan } from "./migration.ts";
import { Project } from "./project.ts";

async function unpack(download: Download, folder: string): Promise<string> {
  await run("unzip", ["-q", await download.path()], folder);
  return join(folder, download.suggestedFilename().replace(/\.zip$/, ""));
}

/** Runs `verify` on a shown plan. Returns its last line, which sums the result up, and whether the plan passed. */
async function verify(project: Project, shown: string, name: string): Promise<[string, boolean]> {
  const script = 'twinform migrate verify "$0" --run "$1"; echo $?';
  const lines = (await project.run("sh", ["-c", script, shown, name], "migration")).trimEnd().split("\n");
  return [lines.at(-2) ?? assert.fail("verify has printed nothing"), lines.at(-1) === "0"];
}

visit("a downloaded migration runs, and the page says of each real plan what verify says", async (playground) => {
  const { page } = playground;
  const project = new Project("secrets", "page");
  await project.apply("blue");
  const [blue, state] = [await project.objects("blue"), join(project.folder, "live.tfstate")];
  renameSync(join(project.folder, "blue/terraform.tfstate"), state);

  await playground.load();
  await playground.pickFolder(join(project.folder, "green"));
  await playground.shows("./keys");
  await playground.show("Migrate");
  await playground.dropFromDisk(state);
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), playground.button("Open blue…").click()]);
  await chooser.setFiles(join(ROOT, "tests/migrations/secrets/blue"));
  await playground.notices.getByText("Opened blue as blue.").waitFor();
  await playground.dropFromDisk(join(project.folder, "verdicts.json"));
  await page.getByText("Verdict file").waitFor();
  await playground.choose("Way", (await page.getByRole("option", { name: /^Blue-green/ }).textContent()) ?? "");
  const folder = await unpack(await playground.download(), project.folder);
  const planned = readFileSync(join(folder, "plan.json"), "utf8");
  mkdirSync(join(folder, "state"));
  cpSync(state, join(folder, "state/blue.tfstate"));

  const checked = [];
  for (const phase of (JSON.parse(planned) as Plan).blue_green) {
    await playground.button(phase.title).click();
    for (const { command, run: name } of phase.steps) {
      if (!command) continue;
      const shown = join(project.folder, `plan-${checked.length}.json`);
      const copying = command.replace("| twinform migrate verify", `| tee ${shown} $&`);
      const printed = await project.run("sh", ["-c", copying], "migration");
      if (!name) continue;
      await playground.dropFromDisk(shown);
      const [verdict, hasPassed] = await verify(project, shown, name);
      assert.ok(hasPassed && printed.includes(verdict), printed);
      await page.getByText(`plan-${checked.length}.json: ${verdict}`).waitFor();
      assert.equal(await page.getByRole("combobox", { name: "Run" }).inputValue(), name);
      checked.push(name);
    }
  }
  assert.ok(checked.length >= 5, checked.join(", "));
  const green = await project.objects("migration/06-retire-compute/green");
  assert.deepEqual(green["random_password.main"], blue["random_password.database"]);
  assert.notEqual(green["terraform_data.server"]?.["id"], blue["terraform_data.server"]?.["id"]);

  // The build's plan is wrong for the last phase, for both.
  const wrong = join(project.folder, "plan-1.json");
  await playground.dropFromDisk(wrong);
  await page.getByText("plan-1.json: ").waitFor();
  const name = await page.getByRole("combobox", { name: "Run" }).inputValue();
  const [verdict, hasPassed] = await verify(project, wrong, name);
  assert.ok(!hasPassed, verdict);
  await page.getByText(`plan-1.json: ${verdict}`).waitFor();
  const again = await unpack(await playground.download(), emptyFolder());
  assert.equal(readFileSync(join(again, "plan.json"), "utf8"), planned);
});

visit("a downloaded project installs, and synthesizes what the page shows", async (playground) => {
  await playground.load();
  await playground.pickFolder(join(ROOT, "tests/modules/pets"));
  await playground.shows("greeting");
  await playground.choose("Bindings", "prebuilt");
  const shown = await playground.read("JSON");
  await playground.show("TypeScript");
  const folder = await unpack(await playground.download(), emptyFolder());
  const { app } = JSON.parse(readFileSync(join(folder, "cdktf.json"), "utf8"));
  await run("sh", ["-ec", `npm install\n${app}`], folder);
  const synthesized = readFileSync(join(folder, "cdktf.out/stacks/main/cdk.tf.json"), "utf8");
  assert.match(synthesized, /"random_pet"/);
  const files = (text: string): SourceFile[] => [{ path: "cdk.tf.json", text }];
  assert.deepEqual(await mismatches(files(synthesized), files(shown)), []);
});
