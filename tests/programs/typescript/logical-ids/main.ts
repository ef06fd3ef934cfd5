// Hashed, shortened, cleaned, overridden and static logical IDs.
import { App, TerraformElement, TerraformLocal, TerraformOutput, TerraformStack, TerraformVariable } from "cdktn";
import { Construct, Node } from "constructs";
import { Pet } from "./.gen/providers/random/pet";
import { RandomProvider } from "./.gen/providers/random/provider";
import { StringResource } from "./.gen/providers/random/string-resource";

const nest = (scope: Construct, ...ids: string[]): Construct =>
  ids.reduce((parent, id) => new Construct(parent, id), scope);

class Credentials extends Construct {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    const length = new TerraformVariable(this, "length", { type: "number", default: 24 });
    const secret = new StringResource(this, "Resource", { length: length.numberValue, special: false });
    const login = new TerraformLocal(this, "login", `${id}:${secret.result}`);
    new TerraformOutput(this, "hashed", { value: login.asString });
    new TerraformOutput(this, `${id}_login`, { value: login.expression, staticId: true });
  }
}

class ReadableStack extends TerraformStack {
  protected allocateLogicalId(element: TerraformElement | Node): string {
    const node = element instanceof Node ? element : element.node;
    return node.path.split("/").slice(1).join("__");
  }
}

const app = new App();
const stack = new TerraformStack(app, "ids");
new RandomProvider(stack, "random");

new Pet(stack, "front door.v2");
new Pet(stack, "blue/green");
new Pet(nest(stack, "wrapper"), "Default");
new Pet(nest(stack, "Default", "inner"), "pet");
new Pet(nest(stack, "house-pet"), "pet");
new Pet(nest(stack, "same", "same"), "same");
new Pet(nest(stack, "zürich", "floor #3"), "desk_1");
new Pet(nest(stack, "long".repeat(40), "wide".repeat(30)), "end");
new Credentials(stack, "reader");
new Credentials(nest(stack, "admin"), "writer");

// The reference is made before the name changes.
const kept = new Pet(nest(stack, "migrated"), "pet");
const output = new TerraformOutput(stack, "kept", { value: kept.id });
kept.overrideLogicalId("original_name");
output.overrideLogicalId("kept_name");

const readable = new ReadableStack(app, "readable");
new RandomProvider(readable, "random");
new Credentials(nest(readable, "team"), "ci");

app.synth();
