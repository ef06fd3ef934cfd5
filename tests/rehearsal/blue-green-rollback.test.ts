// Each rollback of blue-green, with a block that is half duplicated and half shared, and two resources that are held back.
import assert from "node:assert/strict";
import { aws } from "./cloud.ts";
import { Migration } from "./migration.ts";
import { testWithBothTools } from "./project.ts";
import { records, servers } from "./running.ts";

const SIMPLE = ["null null"];
const ALL_BLUE = ["blue 100", "green 0"];

testWithBothTools("each phase is rolled back, and the migration then runs to its end", "rollback", async (project) => {
  await project.apply("blue");
  const blue = await project.objects("blue");
  const [web, mail] = ["web", "mail"].map((key) => String(blue[`aws_instance.server["${key}"]`]?.["id"]));
  // No switch leads to the schedule, so only a verdict gives green its own.
  const migration = await Migration.plan(project, "--blue blue --green green --steps 10,100 --verdicts verdicts.json");
  const assertAtStart = async (): Promise<void> => {
    assert.deepEqual(await records(), SIMPLE);
    assert.deepEqual(await servers(), [web, mail].sort());
    assert.deepEqual(await aws("events list-rules --query Rules[].Name"), ["depot-nightly"]);
    assert.deepEqual(await migration.objects("02-build-green/rollback-green"), {});
    await project.assertEmptyPlan("blue");
  };

  await migration.runStep("02-build-green", "state push");
  await migration.rollBack("02-build-green");
  await assertAtStart();

  await migration.run("01-prepare", "02-build-green", "03-hand-over");
  assert.deepEqual([await records(), await greenJobs()], [ALL_BLUE, []]);
  await migration.run("04-shift-10");
  assert.deepEqual([await records(), await greenJobs()], [["blue 90", "green 10"], []]);
  await migration.rollBack("04-shift-10");
  assert.deepEqual(await records(), ALL_BLUE);
  await migration.run("05-shift-100");
  assert.deepEqual([await records(), await greenJobs()], [["blue 0", "green 100"], ["jobs"]]);
  await migration.rollBack("05-shift-100");
  assert.deepEqual([await records(), await greenJobs()], [ALL_BLUE, []]);
  await migration.run("05-shift-100", "06-soak");
  await migration.rollBack("06-soak");
  assert.deepEqual([await records(), await greenJobs(), await versioning()], [ALL_BLUE, [], null]);
  await migration.rollBack("03-hand-over", "02-build-green");
  await assertAtStart();

  await migration.run("02-build-green", "03-hand-over", "05-shift-100", "07-retire-compute");
  assert.deepEqual([await records(), await greenJobs(), await versioning()], [["green 100"], ["jobs"], "Enabled"]);
  assert.deepEqual(
    (await servers()).filter((it) => it === web || it === mail),
    [mail],
  );
  await migration.assertEmptyPlan("07-retire-compute/green");
  await migration.assertEmptyPlan("07-retire-compute/blue");
});

/** The targets of green's schedule, which take live work as soon as they exist. */
function greenJobs(): Promise<string[]> {
  return aws("events list-targets-by-rule --rule depot-nightly-green --query Targets[].Id");
}

function versioning(): Promise<string | null> {
  return aws("s3api get-bucket-versioning --bucket depot-files --query Status");
}
