import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT } from "../conformance/harness/folders.ts";
import { run } from "../conformance/harness/process.ts";
import { scratch } from "../conformance/harness/scratch.ts";
import { aws } from "./cloud.ts";
import { apply, Migration } from "./migration.ts";

const FIXTURE = join(ROOT, "tests/migrations/records");
const folder = scratch("rehearsal/records", {}, FIXTURE);

test("a migration by DNS is rolled back to the very start", async () => {
  await apply(join(folder, "blue"));
  await aws("s3api put-object --bucket notes-files --key note.txt");
  const migration = await Migration.plan(folder, "--blue blue --green green");
  await migration.run("01-prepare", "02-build-green", "03-hand-over", "04-shift-10");
  assert.deepEqual(await records(), ["blue 90", "green 10"]);
  await migration.rollBack("04-shift-10", "03-hand-over", "02-build-green");
  assert.deepEqual(await records(), ["null null"]);
  await migration.assertEmptyPlan("01-prepare/blue");
  await run("mv", ["migration", "rolled-back"], folder);
});

test("with blue's state alone, a bucket is copied, saved and retired", async () => {
  const migration = await Migration.plan(
    folder,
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
  assert.ok(existsSync(join(migration.folder, "backups/notes-files/note.txt")));
  await migration.assertEmptyPlan("07-retire-compute/green");
});

function buckets(): Promise<string[]> {
  return aws("s3api list-buckets --query sort(Buckets[].Name)");
}

/** Each address record's set and weight. */
async function records(): Promise<string[]> {
  const zone = await aws<string>("route53 list-hosted-zones --query HostedZones[0].Id");
  const query = "ResourceRecordSets[?Type=='A'].[SetIdentifier,Weight]";
  const sets = await aws<unknown[][]>(`route53 list-resource-record-sets --hosted-zone-id ${zone} --query ${query}`);
  return sets.map((set) => set.map(String).join(" ")).sort();
}
