import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT } from "../conformance/harness/folders.ts";
import { rehearse } from "./listener.ts";
import { Project } from "./project.ts";

test("the worked example migrates behind its load balancer", async () => {
  const project = new Project(join(ROOT, "assets/examples/blue-green"), "example");
  // The page's example comes with the state of another cloud.
  rmSync(join(project.folder, "blue/terraform.tfstate"));
  await rehearse(project, "--blue blue --green .");
});
