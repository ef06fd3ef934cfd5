// On local providers: a key and a password that no import could bring back, and a provisioner that must run only once.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { serveState } from "./backend.ts";
import { Migration } from "./migration.ts";
import { type Attributes, type Project, testWithBothTools } from "./project.ts";

type Objects = Record<string, Attributes>;

testWithBothTools("secrets keep their values in place", "secrets", async (project) => {
  await project.apply("blue");
  const [blue, migration] = [await project.objects("blue"), await Migration.plan(project)];
  await migration.run("in-place-01-prepare", "in-place-02-adopt");
  const green = await assertKept(project, migration, "in-place-02-adopt/green", blue);
  assert.equal(green["terraform_data.server"]?.["id"], blue["terraform_data.server"]?.["id"]);
  assert.deepEqual(copiesOfState(migration, blue), ["backups/blue.tfstate"]);
});

testWithBothTools("secrets keep their values by blue-green, and no copy of them stays", "secrets", async (project) => {
  const backend = await serveState();
  writeFileSync(join(project.folder, "green/backend.tf"), backend.settings);
  await project.apply("blue");
  const blue = await project.objects("blue");
  const migration = await Migration.plan(project, "--blue blue --green green --verdicts verdicts.json");
  const copy = (): Promise<void> => migration.runStep("02-build-green", "state push");
  await migration.run("01-prepare");

  backend.isReadOnly = true;
  await assert.rejects(copy(), /HTTP error: 403/);
  backend.isReadOnly = false;
  await assert.rejects(migration.runStep("02-build-green", "apply tfplan"), /create `random_password\.main`/);
  assert.deepEqual(copiesOfState(migration, blue), []);

  await migration.run("02-build-green");
  const built = await migration.objects("02-build-green/green");
  await assert.rejects(copy(), migration.refusedBy("02-build-green", "present.tfstate"));
  assert.deepEqual(await migration.objects("02-build-green/green"), built);
  assert.deepEqual(await project.objects("blue"), blue);
  assert.deepEqual(copiesOfState(migration, blue), []);

  await migration.run("03-hand-over");
  await migration.runCommands("04-shift-100");
  await migration.run("05-soak", "06-retire-compute");
  const green = await assertKept(project, migration, "06-retire-compute/green", blue);
  assert.notEqual(green["terraform_data.server"]?.["id"], blue["terraform_data.server"]?.["id"]);
  assert.deepEqual(await project.objects("blue"), {});
  assert.deepEqual(copiesOfState(migration, blue), ["backups/blue.tfstate"]);
});

/** Gives green's objects. */
async function assertKept(project: Project, migration: Migration, root: string, blue: Objects): Promise<Objects> {
  const green = await migration.objects(root);
  assert.deepEqual(green["module.keys.tls_private_key.deploy"], blue["tls_private_key.deploy"]);
  assert.deepEqual(green["random_password.main"], blue["random_password.database"]);
  assert.deepEqual(green["terraform_data.first_rows"], blue["terraform_data.seed"]);
  assert.equal(readFileSync(join(project.folder, "provisioned.log"), "utf8"), "seeded\n");
  assert.ok(!migration.output.includes(password(blue)), "a command has printed the password");
  await migration.assertEmptyPlan(root);
  return green;
}

function password(blue: Objects): string {
  return String(blue["random_password.database"]?.["result"]);
}

/** The files that have the password, and the saved plans, which are archives with a state inside. */
function copiesOfState({ folder }: Migration, blue: Objects): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((file) => [password(blue), "tfstate-prev"].some((text) => readFileSync(file).includes(text)))
    .map((file) => relative(folder, file));
}
