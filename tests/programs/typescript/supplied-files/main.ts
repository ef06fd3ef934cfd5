// Reads files beside the code, with path helpers, a JSON import, a hash and base64.
import { createHash } from "node:crypto";
import * as fs from "fs";
import path from "path";
import { App, TerraformOutput, TerraformStack } from "cdktn";
import { Instance } from "./.gen/providers/aws/instance";
import { AwsProvider } from "./.gen/providers/aws/provider";
import { S3Object } from "./.gen/providers/aws/s3-object";
import settings from "./config/settings.json";
import { render } from "./lib/templates";

const TYPES: { [extension: string]: string } = { ".html": "text/html", ".css": "text/css" };

const app = new App();
const stack = new TerraformStack(app, settings.name);
new AwsProvider(stack, "aws", { region: settings.region });

const overridesFile = path.resolve("config", "local.json");
const machine = fs.existsSync(overridesFile) ? JSON.parse(fs.readFileSync(overridesFile, "utf-8")) : settings.machine;

const admins = fs
  .readFileSync("./config/admins.txt")
  .toString()
  .split("\n")
  .filter((line) => line && !line.startsWith("#"));

new Instance(stack, "web", {
  ami: machine.ami,
  instanceType: machine.type,
  userDataBase64: Buffer.from(render("boot.sh", { admins: admins.join(" ") })).toString("base64"),
});

const site = path.join(__dirname, "site");
for (const file of fs.readdirSync(site).sort()) {
  const full = path.join(site, file);
  if (fs.statSync(full).isDirectory()) continue;
  const content = fs.readFileSync(full, { encoding: "utf8" });
  new S3Object(stack, path.basename(file, path.extname(file)), {
    bucket: `${settings.name}-site`,
    key: path.posix.join("public", "..", path.relative(__dirname, full)),
    content,
    contentType: TYPES[path.extname(file)] || "application/octet-stream",
    etag: createHash("md5").update(content).digest("hex"),
  });
}

const { dir, name } = path.parse("releases/2024/site.tar.gz");
new TerraformOutput(stack, "release", { value: [dir, name, path.dirname(dir)] });
app.synth();
