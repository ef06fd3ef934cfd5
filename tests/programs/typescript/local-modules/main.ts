// Local modules, through a generated class and through TerraformHclModule, which become one asset.
import { App, TerraformHclModule, TerraformOutput, TerraformStack } from "cdktn";
import { Construct } from "constructs";
import { HostName } from "./.gen/modules/host-name";

class Fleet extends TerraformStack {
  constructor(scope: Construct, id: string, roles: string[]) {
    super(scope, id);

    const hosts = roles.map(
      (role, index) =>
        new HostName(this, role, {
          roleName: role,
          serialNumber: index + 1,
          extraLabels: index ? undefined : { isPrimary: "true" },
        }),
    );
    hosts[1].serialNumber = 20;

    const motd = new TerraformHclModule(this, "motd", {
      source: "./modules/motd",
      variables: { hosts: hosts.map((host) => host.fullNameOutput) },
      dependsOn: hosts,
    });

    new TerraformOutput(this, "primary-labels", { value: hosts[0].labelsOutput });
    new TerraformOutput(this, "text", { value: motd.get("text") });
  }
}

const app = new App();
new Fleet(app, "fleet", ["mail", "backup"]);
app.synth();
