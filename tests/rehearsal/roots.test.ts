// Every root of every phase is formatted and valid. The other rehearsals apply some of them.
import assert from "node:assert/strict";
import { globSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, join } from "node:path";
import { after, describe, test } from "node:test";
import { ROOT, TWINFORM } from "../conformance/harness/folders.ts";
import { run } from "../conformance/harness/process.ts";
import { attachProviders, stopProviders } from "../conformance/harness/providers.ts";
import { scratch } from "../conformance/harness/scratch.ts";

const MIGRATIONS = [
  ["aws", "--blue shop/blue --green shop/green"],
  ["aws", "--blue records/blue --green records/green --verdicts records/verdicts.json"],
  ["aws", "--blue-serves 203.0.113.7 --green records/green --workspace prod"],
  ["aws", "--blue legacy/blue.yaml --blue-state legacy/listing.json --green legacy/green"],
  ["aws", "--blue ../../assets/examples/blue-green/blue/terraform.tfstate --green ../../assets/examples/blue-green"],
  ["aws", "--blue ../../assets/examples/leaving-cdktf --blue-stack staging --copy"],
  ["kubernetes", "--blue kubernetes --copy"],
  ["google", "--blue google --copy"],
  ["azurerm", "--blue azure --copy --verdicts azure/verdicts.json"],
] as const;

after(stopProviders);

describe("each phase passes tofu fmt and tofu validate", { concurrency: availableParallelism() }, () => {
  for (const [number, [provider, options]] of MIGRATIONS.entries()) {
    test(options, async () => {
      const [out, environment] = [scratch(`migrations/${number}`, {}), await attachProviders([provider])];
      await run(TWINFORM, ["migrate", ...options.split(" "), "--out", out], join(ROOT, "tests/migrations"));
      await run("tofu", ["fmt", "-check", "-diff", "-recursive"], out);
      const roots = new Set(globSync("*/*/*.tf", { cwd: out }).map((file) => join(out, dirname(file))));
      const text = (root: string): string =>
        globSync(join(root, "**/*.tf"))
          .filter((file) => !file.endsWith("weight.tf"))
          .sort()
          .map((file) => readFileSync(file, "utf8"))
          .join();
      const distinct = new Map([...roots].map((root) => [text(root), root]));
      assert.ok(distinct.size >= 4);
      for (const root of distinct.values()) {
        await run("tofu", ["init", "-backend=false", "-no-color"], root, environment);
        await run("tofu", ["validate", "-no-color"], root, environment);
      }
    });
  }
});
