// The provider's region and profile are not the environment's, so a command that lacks either finds nothing.
import assert from "node:assert/strict";
import { addProfile, aws, letBackups } from "./cloud.ts";
import { Migration } from "./migration.ts";
import { type Project, testWithBothTools } from "./project.ts";
import { servers } from "./running.ts";

const PLACE = " --region eu-west-1 --profile ledger";

/** The commands that wait for a backup to complete. */
const WAITING = ["describe-snapshots", "describe-backup"];

testWithBothTools("by blue-green, nothing is destroyed until its backup is complete", "backup", async (project) => {
  const [migration, blueServers] = await start(project);
  await migration.run("01-prepare", "02-build-green");
  await migration.runCommands("03-shift-100");
  const bothSides = await servers(PLACE);

  await letBackups("fail");
  await assert.rejects(migration.run("05-retire-compute"), migration.refusedBy("05-retire-compute", ...WAITING));
  assert.deepEqual(await snapshots(), ["error"]);
  assert.deepEqual(await servers(PLACE), bothSides);
  await letBackups("complete");
  await migration.runStep("05-retire-compute", "--run 05-retire-compute/blue");
  assert.deepEqual(await snapshots(), ["completed", "error"]);
  assert.deepEqual(
    await servers(PLACE),
    bothSides.filter((it) => !blueServers.includes(it)),
  );

  await letBackups("fail");
  await assert.rejects(migration.run("06-retire-data"), migration.refusedBy("06-retire-data", ...WAITING));
  assert.deepEqual(await backups(), ["DELETED"]);
  assert.deepEqual(await entries("ledger-entries"), ["entry-1"]);
  await letBackups("complete");
  await migration.run("06-retire-data");
  await assertRetiredAndRestorable();
  await migration.assertEmptyPlan("05-retire-compute/green");
  await migration.assertEmptyPlan("06-retire-data/blue");
});

testWithBothTools("in place, nothing is replaced until its backup is complete", "backup", async (project) => {
  const [migration, blueServers] = await start(project);
  await letBackups("fail");
  await assert.rejects(migration.run("in-place-02-adopt"), migration.refusedBy("in-place-02-adopt", ...WAITING));
  assert.deepEqual(await servers(PLACE), blueServers);
  assert.deepEqual(await entries("ledger-entries"), ["entry-1"]);

  await letBackups("complete");
  await migration.run("in-place-02-adopt");
  assert.ok((await snapshots()).includes("completed"));
  assert.notDeepEqual(await servers(PLACE), blueServers);
  await assertRetiredAndRestorable();
  await migration.assertEmptyPlan("in-place-02-adopt/green");
});

async function start(project: Project): Promise<[Migration, string[]]> {
  await addProfile("ledger");
  await project.apply("blue");
  await aws(`dynamodb put-item --table-name ledger-entries --item {"id":{"S":"entry-1"}}${PLACE}`);
  assert.deepEqual(await aws("dynamodb list-tables --query TableNames --region eu-west-1"), []);
  return [await Migration.plan(project, "--blue blue --green green --verdicts verdicts.json"), await servers(PLACE)];
}

async function assertRetiredAndRestorable(): Promise<void> {
  assert.deepEqual(await aws(`dynamodb list-tables --query TableNames${PLACE}`), []);
  const query = "BackupSummaries[?BackupStatus=='AVAILABLE'].BackupArn";
  const [backup] = await aws<string[]>(`dynamodb list-backups --query ${query}${PLACE}`);
  await aws(`dynamodb restore-table-from-backup --target-table-name restored --backup-arn ${backup}${PLACE}`);
  assert.deepEqual(await entries("restored"), ["entry-1"]);
}

function entries(table: string): Promise<string[]> {
  return aws(`dynamodb scan --table-name ${table} --query Items[].id.S${PLACE}`);
}

function backups(): Promise<string[]> {
  return aws(`dynamodb list-backups --query BackupSummaries[].BackupStatus${PLACE}`);
}

function snapshots(): Promise<string[]> {
  return aws(`ec2 describe-snapshots --filters Name=description,Values=tf-* --query sort(Snapshots[].State)${PLACE}`);
}
