// References out of stacks with other backends, and remote state that is read explicitly.
import {
  App,
  AzurermBackend,
  CloudBackend,
  DataTerraformRemoteState,
  DataTerraformRemoteStateS3,
  GcsBackend,
  HttpBackend,
  NamedCloudWorkspace,
  NamedRemoteWorkspace,
  PgBackend,
  RemoteBackend,
  TerraformOutput,
  TerraformStack,
} from "cdktn";
import { id as randomId, provider as randomProvider } from "./.gen/providers/random";

const backends: Record<string, (stack: TerraformStack) => unknown> = {
  gcs: (stack) => new GcsBackend(stack, { bucket: "tundra-state", prefix: stack.node.id }),
  cloud: (stack) => new CloudBackend(stack, { organization: "tundra", workspaces: new NamedCloudWorkspace("core") }),
  remote: (stack) =>
    new RemoteBackend(stack, {
      hostname: "tfe.example.com",
      organization: "tundra",
      workspaces: new NamedRemoteWorkspace("edge"),
    }),
  azure: (stack) =>
    new AzurermBackend(stack, {
      storageAccountName: "tundra",
      containerName: "state",
      key: "a.tfstate",
      useOidc: true,
    }),
  http: (stack) => new HttpBackend(stack, { address: "https://state.example.com/http", retryMax: 3 }),
};

const app = new App();

const suffixes = Object.keys(backends).map((kind) => {
  const stack = new TerraformStack(app, kind);
  backends[kind](stack);
  new randomProvider.RandomProvider(stack, "random");
  return new randomId.Id(stack, "suffix", { byteLength: 4 }).hex;
});

const report = new TerraformStack(app, "report");
new PgBackend(report, { connStr: "postgres://db.example.com/state", schemaName: "report" });

const legacy = new DataTerraformRemoteStateS3(report, "legacy", {
  bucket: "old-state",
  key: "network.tfstate",
  region: "us-east-1",
  workspace: "blue",
  defaults: { nat_count: 1 },
});
const dns = new DataTerraformRemoteState(report, "dns", { organization: "tundra", workspaces: { name: "dns" } });

new TerraformOutput(report, "suffixes", { value: suffixes, sensitive: true });
new TerraformOutput(report, "legacy-network", {
  value: {
    vpc: legacy.getString("vpc_id"),
    subnets: legacy.getList("subnet_ids"),
    nats: legacy.getNumber("nat_count"),
    peered: legacy.getBoolean("peered"),
    zone: dns.get("zone"),
  },
});

app.synth();
