import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { aws } from "./cloud.ts";
import { rehearse } from "./listener.ts";
import { Project } from "./project.ts";

test("a shop with a database, a queue and a scaling group migrates, and no file has a secret of its state", async () => {
  const migration = await rehearse(new Project("shop", "shop"), "--blue blue --green green", ["aws_instance.cron"]);
  assert.deepEqual(await aws("rds describe-db-instances --query DBInstances[].DBInstanceIdentifier"), ["shop-db"]);
  assert.match((await aws<string[]>("sqs list-queues --query QueueUrls")).join(), /^[^,]*\/shop-jobs$/);

  const [, password = ""] =
    /"password": ?"(\w+)"/.exec(readFileSync(join(migration.folder, "backups/blue.tfstate"), "utf8")) ?? [];
  const files = readdirSync(migration.folder, { recursive: true, encoding: "utf8" }).filter((it) =>
    /\.(tf|md|json)$/.test(it),
  );
  assert.deepEqual(
    files.filter((file) => readFileSync(join(migration.folder, file), "utf8").includes(password)),
    [],
  );
});
