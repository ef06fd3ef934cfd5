// Bundled with a TypeScript stack, to print its Synthesis. Only the constructs know what came from an override.
import { App, TerraformDataSource, TerraformResource } from "cdktn";
import type { Synthesis } from "./target.ts";

/** Members that the library keeps for its subclasses. */
interface Internals {
  rawOverrides: { dynamic?: object };
  synthesizeAttributes(): object;
}

const META_ARGUMENTS = ["count", "for_each", "depends_on", "provider", "lifecycle", "provisioner", "connection"];

const { synth } = App.prototype;
App.prototype.synth = function (this: App) {
  synth.call(this);
  const counts: Synthesis = { arguments: 0, typedArguments: 0 };
  for (const construct of this.node.findAll()) {
    if (!(construct instanceof TerraformResource || construct instanceof TerraformDataSource)) continue;
    const internals = construct as unknown as Internals;
    const { dynamic = {}, ...overrides } = internals.rawOverrides;
    const overridden = Object.keys({ ...overrides, ...dynamic }).filter((name) => !META_ARGUMENTS.includes(name));
    const typed = Object.entries(internals.synthesizeAttributes()).filter(
      ([name, value]) => value !== undefined && !overridden.includes(name),
    );
    counts.arguments += typed.length + overridden.length;
    counts.typedArguments += typed.length;
  }
  console.log(JSON.stringify(counts));
};
