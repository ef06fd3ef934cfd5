import assert from "node:assert/strict";
import { globSync, renameSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { aws } from "./cloud.ts";
import { Migration } from "./migration.ts";
import { Project } from "./project.ts";
import { records } from "./running.ts";

test("a migration by DNS is rolled back to the very start, and then planned from blue's state alone", async () => {
  const project = new Project("records", "records");
  await project.apply("blue");
  await aws("s3api put-object --bucket notes-files --key note.txt");
  await rollBackToTheStart(project);
  await copyAndRetireBucket(project);
});

async function rollBackToTheStart(project: Project): Promise<void> {
  const migration = await Migration.plan(project);
  await migration.run("01-prepare", "02-build-green", "03-hand-over", "04-shift-10");
  assert.deepEqual(await records(), ["blue 90", "green 10"]);
  await migration.rollBack("04-shift-10", "03-hand-over", "02-build-green");
  assert.deepEqual(await records(), ["null null"]);
  await migration.assertEmptyPlan("01-prepare/blue");
  renameSync(migration.folder, join(project.folder, "rolled-back"));
}

async function copyAndRetireBucket(project: Project): Promise<void> {
  const migration = await Migration.plan(
    project,
    "--blue blue/terraform.tfstate --green green --verdicts verdicts.json",
  );
  await migration.run("01-prepare", "02-build-green", "03-hand-over");
  await migration.runCommands("04-copy-data");
  await migration.run("05-shift-100", "06-soak", "07-retire-compute");
  assert.deepEqual(await records(), ["green 100"]);
  assert.deepEqual(await buckets(), ["notes-files", "notes-files-green"]);

  await migration.run("08-retire-data");
  assert.deepEqual(await buckets(), ["notes-files-green"]);
  assert.deepEqual(await aws("s3api list-objects-v2 --bucket notes-files-green --query Contents[].Key"), ["note.txt"]);
  assert.equal(globSync("backups/*/note.txt", { cwd: migration.folder }).length, 1);
  await migration.assertEmptyPlan("07-retire-compute/green");
}

function buckets(): Promise<string[]> {
  return aws("s3api list-buckets --query sort(Buckets[].Name)");
}
