// An app for the real library, which back.test.ts deploys and then converts to HCL. It runs in the folder that gets the state.
import { join } from "node:path";
import * as cdk from "cdktn";
import { Construct } from "constructs";

/** Every text of up to three of these is an output, so that OpenTofu checks each heredoc and escape. */
const PIECES = ["a\n", "  b\n", " \n", "\n", "\tc \n", "EOT\n", '$${d} %%{e}\\n"\n', "${path.module}\n", "é", "f\r\n"];

class Provider extends cdk.TerraformProvider {
  constructor(scope: Construct, name: string) {
    super(scope, name, {
      terraformResourceType: name,
      terraformGeneratorMetadata: { providerName: name },
      terraformProviderSource: name,
    });
  }
}

function declare(scope: Construct, id: string, type: string, values: object): cdk.TerraformResource {
  const resource = new cdk.TerraformResource(scope, id, { terraformResourceType: type });
  for (const [name, value] of Object.entries(values)) resource.addOverride(name, value);
  return resource;
}

class Network extends Construct {
  readonly name: string;

  constructor(scope: Construct, id: string) {
    super(scope, id);
    const words = new cdk.TerraformVariable(this, "words", { type: "number", default: 2 });
    const prefix = new cdk.TerraformLocal(this, "prefix", cdk.Fn.lower(id));
    const pet = declare(this, "Resource", "random_pet", { length: words.value, prefix: prefix.asString });
    pet.moveFromId(`random_pet.old_${id}`);
    this.name = pet.getStringAttribute("id");

    const zones = cdk.TerraformIterator.fromList(["a", "b"]);
    const subnets = new cdk.DataResource(this, "Subnets", { forEach: zones, input: { zone: zones.value } });
    new cdk.DataResource(this, "route", {
      count: 2,
      input: { network: this.name },
      dependsOn: [subnets],
      lifecycle: { ignoreChanges: ["input"], replaceTriggeredBy: [`random_pet.${pet.friendlyUniqueId}`] },
    });
  }
}

class Site extends Construct {
  constructor(scope: Construct, id: string, network: string) {
    super(scope, id);
    const folder = join(import.meta.dirname, "greeter");
    const asset = new cdk.TerraformAsset(this, "source", { path: folder, type: cdk.AssetType.ARCHIVE });
    const greeter = new cdk.TerraformHclModule(this, "Greeter", { source: "./greeter", variables: { name: network } });

    const pages = cdk.TerraformIterator.fromMap({ "a.txt": "one\ntwo\n" });
    const bundle = new cdk.TerraformDataSource(this, "bundle", { terraformResourceType: "archive_file" });
    bundle.addOverride("type", "zip");
    bundle.addOverride("output_path", "bundle.zip");
    bundle.addOverride("source", [{ filename: "index.txt", content: "index" }]);
    const content = { filename: pages.key, content: pages.value };
    bundle.addOverride("dynamic.source", { for_each: { "a.txt": "one\ntwo\n" }, iterator: "each", content });

    declare(this, "release", "null_resource", {
      triggers: {
        asset: `${asset.path} ${cdk.Fn.filemd5(asset.path)}`,
        bundle: bundle.getStringAttribute("output_md5"),
        settings: JSON.stringify({ zone: network, greeting: greeter.getString("greeting"), active: true }),
      },
    });
  }
}

const app = new cdk.App({ context: { cdktfRelativeModules: ["./greeter"] } });
const [base, web] = [new cdk.TerraformStack(app, "base"), new cdk.TerraformStack(app, "web")];
new Provider(base, "random");
for (const name of ["archive", "null"]) new Provider(web, name);
new Site(web, "Site", new Network(base, "MainNetwork").name);

const texts = PIECES.flatMap((first) =>
  PIECES.flatMap((second) => ["", ...PIECES].map((third) => first + second + third)),
);
new cdk.TerraformOutput(base, "texts", { value: Object.fromEntries(texts.map((text, index) => [`t${index}`, text])) });
app.synth();
