// Container settings layered with spread, rest, computed keys and optional chaining.
import { App, TerraformStack } from "cdktn";
import type { Construct } from "constructs";
import { Container } from "./.gen/providers/docker/container";
import { Image } from "./.gen/providers/docker/image";
import { Network } from "./.gen/providers/docker/network";
import { DockerProvider } from "./.gen/providers/docker/provider";

interface Service {
  image: string;
  ports?: readonly (readonly [number, number?])[];
  env?: Record<string, string | undefined>;
  health?: { command: string[]; every?: number };
  memory?: number;
  restart?: string;
}

const defaults = { restart: "unless-stopped", memory: 256, env: { TZ: "UTC", DEBUG: "0" } } as const;
const secretOf = (name: string): string => `${name.toUpperCase()}_PASSWORD_FILE`;

const services = {
  proxy: { image: "nginx:1.27", ports: [[80, 8080], [443]], memory: 0 },
  db: {
    image: "postgres",
    env: { [secretOf("postgres")]: "/run/secrets/db", DEBUG: undefined },
    health: { command: ["pg_isready", "-q"] },
    restart: "always",
  },
} satisfies Record<string, Service>;

class Compose extends TerraformStack {
  constructor(scope: Construct, id: string, all: Record<string, Service>) {
    super(scope, id);
    new DockerProvider(this, "docker", {});
    const { name: network } = new Network(this, "network", { name: id });

    for (const [name, service] of Object.entries(all)) {
      const { image, ports = [], env, health, ...limits } = { ...defaults, ...service };
      const [repository, tag = "latest"] = image.split(":");
      const [program, ...flags] = health?.command ?? [];
      const { imageId } = new Image(this, `${name}-image`, { name: `${repository}:${tag}`, keepLocally: true });

      new Container(this, name, {
        name,
        image: imageId,
        ...limits,
        memorySwap: limits.memory || -1,
        env: Object.entries({ ...defaults.env, ...env })
          .filter(([, value]) => value !== undefined)
          .map((pair) => pair.join("=")),
        ports: ports.map(([internal, external = internal]) => ({ internal, external })),
        networksAdvanced: [{ name: network, aliases: [name, ...(name === repository ? [] : [repository])] }],
        ...(health && { healthcheck: { test: ["CMD", program, ...flags], interval: `${health.every ?? 30}s` } }),
      });
    }
  }
}

const app = new App();
new Compose(app, "workbench", services);
app.synth();
