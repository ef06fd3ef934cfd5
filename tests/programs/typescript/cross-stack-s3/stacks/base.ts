import { S3Backend, TerraformStack } from "cdktf";
import { Construct } from "constructs";
import { provider } from "@cdktf/provider-aws";

export interface Environment {
  name: string;
  region: string;
  cidr: string;
  lockTable?: string;
}

export default class BaseStack extends TerraformStack {
  constructor(scope: Construct, role: string, { name, region, lockTable }: Environment) {
    super(scope, `${name}-${role}`);
    new provider.AwsProvider(this, "aws", { region });
    new S3Backend(this, { bucket: "harbour-state", key: `${name}/${role}.tfstate`, region, dynamodbTable: lockTable });
  }
}
