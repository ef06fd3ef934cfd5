// Enums, switch with fall-through, and errors that are thrown and caught.
import { App, TerraformOutput, TerraformStack } from "cdktf";
import { Construct } from "constructs";
import { DbInstance } from "@cdktf/provider-aws/lib/db-instance";
import { AwsProvider } from "@cdktf/provider-aws/lib/provider";
import { Engine, Size, Stage, UnsupportedSize, instanceClass } from "./sizing";

class Database extends TerraformStack {
  constructor(scope: Construct, stage: Stage, size: Size) {
    super(scope, `db-${stage}`);
    new AwsProvider(this, "aws", { region: "ca-central-1" });

    const notes: string[] = [];
    let backups = 0;
    switch (stage) {
      case Stage.Production:
        backups += 28;
      // falls through
      case Stage.Staging:
        backups += 7;
        break;
      default:
        notes.push("no backups");
    }

    let machine: string;
    try {
      machine = instanceClass(size);
    } catch (error) {
      if (!(error instanceof UnsupportedSize)) throw error;
      notes.push(`${error.name}: ${error.message} (${error.size})`);
      machine = instanceClass(Size.Large);
    } finally {
      notes.push(`asked for ${Size[size]}`);
    }

    const db = new DbInstance(this, "db", {
      engine: Engine.Postgres,
      instanceClass: machine,
      allocatedStorage: 20 * size,
      backupRetentionPeriod: backups,
      multiAz: stage === Stage.Production,
      username: "app",
      manageMasterUserPassword: true,
    });

    new TerraformOutput(this, "secret", { value: db.masterUserSecret.get(0).secretArn });
    new TerraformOutput(this, "notes", { value: notes });
  }
}

const app = new App();
const sizes: Record<Stage, Size> = {
  [Stage.Development]: Size.Small,
  [Stage.Staging]: Size.Medium,
  [Stage.Production]: Size.Huge,
};
Object.values(Stage).forEach((stage) => new Database(app, stage, sizes[stage]));
app.synth();
