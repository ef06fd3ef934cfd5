// Keeps the large providers running, so that OpenTofu need not hash and start them for each command.
import { spawn, type ChildProcess } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { MIRROR, mirroredVersion } from "./bindings.ts";

/** Each large provider, and the flag that makes it wait for clients. */
const LARGE = new Map([
  ["aws", "-debug"],
  ["azurerm", "-debuggable"],
  ["google", "-debug"],
  ["kubernetes", "-debug"],
]);

const children: ChildProcess[] = [];
const started = new Map<string, Promise<[string, unknown]>>();

/** The environment in which OpenTofu finds the large providers among these. It installs the rest from the mirror. */
export async function attachProviders(names: string[]): Promise<NodeJS.ProcessEnv> {
  const running = [...LARGE]
    .filter(([name]) => names.includes(name))
    .map(([name, flag]) => {
      const provider = started.get(name) ?? start(name, flag);
      started.set(name, provider);
      return provider;
    });
  return { TF_REATTACH_PROVIDERS: JSON.stringify(Object.fromEntries(await Promise.all(running))) };
}

export function stopProviders(): void {
  for (const child of children.splice(0)) child.kill("SIGINT");
  started.clear();
}

function start(name: string, flag: string): Promise<[string, unknown]> {
  const source = `hashicorp/${name}`;
  const release = join(MIRROR, source, mirroredVersion(source));
  const platform = join(release, readdirSync(release).join());
  const child = spawn(join(platform, readdirSync(platform).join()), [flag], { stdio: ["ignore", "pipe", "ignore"] });
  children.push(child);
  return new Promise((resolve, reject) => {
    let printed = "";
    child.on("error", reject);
    child.on("exit", () => reject(new Error(`the ${name} provider stopped:\n${printed}`)));
    child.stdout.on("data", (chunk) => {
      const [, settings] = /TF_REATTACH_PROVIDERS='(\{.*\})'/.exec((printed += chunk)) ?? [];
      if (settings) resolve([`registry.opentofu.org/${source}`, Object.values(JSON.parse(settings) as object)[0]]);
    });
  });
}
