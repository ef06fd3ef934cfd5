import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT } from "../conformance/harness/folders.ts";
import { scratch } from "../conformance/harness/scratch.ts";
import { aws } from "./cloud.ts";
import { Migration } from "./migration.ts";

test("a CloudFormation stack is adopted in place, and its resources outlive it", async () => {
  const folder = scratch("rehearsal/legacy", {}, join(ROOT, "tests/migrations/legacy"));
  await aws(
    "cloudformation create-stack --stack-name legacy --template-body file://blue.yaml --capabilities CAPABILITY_IAM",
    folder,
  );
  await aws('dynamodb put-item --table-name legacy-carts --item {"id":{"S":"cart-1"}}');
  writeFileSync(
    join(folder, "ids.json"),
    JSON.stringify(await aws("cloudformation describe-stack-resources --stack-name legacy")),
  );

  const migration = await Migration.plan(folder, "--blue blue.yaml --blue-state ids.json --green green");
  await migration.run("in-place-01-prepare", "in-place-02-adopt", "in-place-03-release");
  assert.deepEqual(await aws("cloudformation describe-stacks --query Stacks"), []);
  assert.deepEqual(await aws("dynamodb scan --table-name legacy-carts --query Items[].id.S"), ["cart-1"]);
  await migration.assertEmptyPlan("in-place-02-adopt/green");
});
