import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT } from "../conformance/harness/folders.ts";
import { scratch } from "../conformance/harness/scratch.ts";
import { rehearse } from "./listener.ts";

test("the worked example migrates behind its load balancer", async (t) => {
  const folder = scratch("rehearsal/example", {}, join(ROOT, "assets/examples/blue-green"));
  // The page's example comes with the state of another cloud.
  rmSync(join(folder, "blue/terraform.tfstate"));
  await rehearse(t, folder, ".");
});
