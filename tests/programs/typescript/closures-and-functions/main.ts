// Closures, currying, recursion, hoisting, rest parameters and callbacks that run later.
import * as cdktn from "cdktn";
import { AwsProvider } from "./.gen/providers/aws/provider";
import { SsmParameter } from "./.gen/providers/aws/ssm-parameter";

type Settings = { [key: string]: string | number | boolean | Settings };

const app = new cdktn.App();
const stack = new cdktn.TerraformStack(app, "settings");
new AwsProvider(stack, "default", { region: "ap-southeast-2" });

const nextPort = counter(8000, 10);
const pipe =
  (...steps: ((text: string) => string)[]) =>
  (text: string) =>
    steps.reduce((result, step) => step(result), text);
const under = (root: string) => (path: string) => `/${root}/${path}`;
const parameterName = pipe((path) => path.toLowerCase(), under("shop"));

const publish = memoize(function (path: string, value: string) {
  return new SsmParameter(stack, path, { name: parameterName(path), type: "String", value });
});

walk({ Api: { port: nextPort(), tls: true, Limits: { burst: 2.5 } }, Admin: { port: nextPort() }, motd: "hi" });

// Each closure has its own `replica`.
const later: (() => void)[] = [];
for (let replica = 0; replica < 2; replica++) {
  later.push(() => publish(`replicas/${replica}`, `${nextPort()}`));
}
later.reverse().forEach((task) => task());

const labeller = {
  prefix: "param",
  label(this: { prefix: string }, ...words: string[]): string {
    return this.prefix + ":" + words.join("+");
  },
};
const relabel = labeller.label.bind({ prefix: "bound" }, "first");

(() => {
  new cdktn.TerraformOutput(stack, "motd-arn", { value: publish("motd", "ignored").arn });
  new cdktn.TerraformOutput(stack, "labels", {
    value: [labeller.label("a", "b"), relabel("second"), labeller.label.call({ prefix: "called" }, "x")],
  });
})();

app.synth();

function counter(start: number, step = 1): () => number {
  let current = start - step;
  return () => (current += step);
}

function memoize<T>(make: (key: string, value: string) => T): (key: string, value: string) => T {
  const made: Record<string, T> = {};
  return (key, value) => (made[key] ??= make(key, value));
}

function walk(settings: Settings, trail: string[] = []): void {
  for (const key in settings) {
    const value = settings[key];
    if (typeof value === "object") walk(value, trail.concat(key));
    else publish([...trail, key].join("/"), value.toString());
  }
}
