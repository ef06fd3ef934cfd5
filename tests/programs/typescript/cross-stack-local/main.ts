// Strings, lists, numbers and maps passed between stacks that keep their state locally.
import { App, Fn, LocalBackend, TerraformOutput, TerraformStack, TerraformVariable } from "cdktn";
import { Construct } from "constructs";
import { NullProvider } from "./.gen/providers/null/provider";
import { Resource } from "./.gen/providers/null/resource";
import { Integer } from "./.gen/providers/random/integer";
import { Pet } from "./.gen/providers/random/pet";
import { RandomProvider } from "./.gen/providers/random/provider";
import { Shuffle } from "./.gen/providers/random/shuffle";

class Seeds extends TerraformStack {
  pet: Pet;
  port: number;
  zones: string[];
  flavour: TerraformVariable;

  constructor(scope: Construct, id: string) {
    super(scope, id);
    new RandomProvider(this, "random");
    this.flavour = new TerraformVariable(this, "flavour", { type: "string", default: "plain" });
    this.pet = new Pet(new Construct(this, "naming"), "pet", { keepers: { flavour: this.flavour.stringValue } });
    this.port = new Integer(this, "port", { min: 2000, max: 3000 }).result;
    this.zones = new Shuffle(this, "zones", { input: ["a", "b", "c"] }).result;
  }
}

class Placement extends TerraformStack {
  readonly order: Shuffle;

  constructor(scope: Construct, id: string, seeds: Seeds) {
    super(scope, id);
    new LocalBackend(this, { path: "state/placement.tfstate" });
    new RandomProvider(this, "random");
    this.order = new Shuffle(this, "order", { input: seeds.zones, seed: seeds.pet.id, keepers: seeds.pet.keepers });
    new Integer(this, "admin-port", { min: seeds.port, max: 4000 });
  }
}

const app = new App();
const seeds = new Seeds(app, "seeds");
const placement = new Placement(app, "placement", seeds);

const rollout = new TerraformStack(app, "rollout");
new NullProvider(rollout, "null");
new Resource(rollout, "announce", {
  triggers: {
    url: `http://${seeds.pet.id}.internal:${seeds.port}/`,
    zone: Fn.element(placement.order.result, 0),
    shout: Fn.upper(seeds.pet.id),
    flavour: seeds.flavour.stringValue,
  },
});
new TerraformOutput(rollout, "zones", { value: seeds.zones });

app.synth();
