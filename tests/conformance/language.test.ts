// Runs each program of tests/language/ with Node or Python. Twinform, which only reads it, must record the same values.
import assert from "node:assert/strict";
import { cpSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join, parse } from "node:path";
import { it } from "node:test";
import { build } from "esbuild";
import { ROOT, TWINFORM, WORK } from "./harness/folders.ts";
import { run } from "./harness/process.ts";
import { environmentWith } from "./harness/python.ts";
import { withGivenValues } from "./programs/stacks.ts";

interface Language {
  /** A main file that runs a topic and puts its results in a stack. They are in hexadecimal, so none is read as a template. */
  entry(topic: string): string;
  /** Gives the results of a real run, as JSON. */
  run(topic: string, folder: string): Promise<string>;
}

const PROGRAMS = join(ROOT, "tests/language");
const ENVIRONMENT = { STAGE: "prod", REPLICAS: "3" };
const PYTHON_PACKAGES = ["PyYAML==6.0.5", "python-decouple==3.8", "python-dotenv==1.2.4", "tomli>=2,<3"];

const LANGUAGES: Record<string, Language> = {
  typescript: {
    // An asynchronous topic exports a promise as `done`.
    entry: (topic) => `
      import { App, TerraformLocal, TerraformStack } from "cdktn";
      import { results } from "./record";
      import * as topic from "./${topic}";
      Promise.resolve(topic.done).then(() => {
        const app = new App();
        new TerraformLocal(new TerraformStack(app, "s"), "results", Buffer.from(JSON.stringify(results)).toString("hex"));
        app.synth();
      });`,
    async run(topic, folder) {
      const contents = `import "./${topic}"; import { results } from "./record";
        process.on("exit", () => console.log(JSON.stringify(results)));`;
      await build({
        stdin: { contents, resolveDir: folder },
        outfile: join(folder, "real.cjs"),
        bundle: true,
        keepNames: true,
        platform: "node",
        nodePaths: [join(ROOT, "node_modules")],
        tsconfigRaw: { compilerOptions: { alwaysStrict: true, useDefineForClassFields: false } },
        logLevel: "error",
      });
      return run(process.execPath, ["real.cjs"], folder, ENVIRONMENT);
    },
  },
  python: {
    entry: (topic) =>
      [
        `import json, record, ${topic}`,
        "from cdktn import App, TerraformLocal, TerraformStack",
        "app = App()",
        'TerraformLocal(TerraformStack(app, "s"), "results", json.dumps(record.results).encode().hex())',
        "app.synth()",
      ].join("\n"),
    async run(topic, folder) {
      const python = join(await environmentWith("language", PYTHON_PACKAGES), "python");
      writeFileSync(join(folder, "real.py"), `import json, record, ${topic}\nprint(json.dumps(record.results))`);
      return run(python, ["real.py"], folder, { ...ENVIRONMENT, PYTHONUTF8: "1" });
    },
  },
};

for (const [name, language] of Object.entries(LANGUAGES)) {
  for (const { name: topic, ext } of readdirSync(join(PROGRAMS, name)).map(parse)) {
    if (topic === "record") continue;
    it(`${name}/${topic}`, async () => {
      const folder = join(WORK, "language", name, topic);
      rmSync(folder, { recursive: true, force: true });
      for (const part of ["files", name]) cpSync(join(PROGRAMS, part), folder, { recursive: true });
      writeFileSync(join(folder, `main${ext}`), language.entry(topic));
      // Twinform goes first, since the real run changes the files.
      const read = await resultsOfReading(folder);
      const real = JSON.parse(await language.run(topic, folder)) as string[];

      assert.notEqual(real.length, 0);
      const differences = real.flatMap((value, index) =>
        value === read[index] ? [] : [`after ${real[index - 1]}\n  real: ${value}\n  ours: ${read[index]}`],
      );
      assert.ok(differences.length === 0, differences.slice(0, 20).join("\n"));
      assert.equal(read.length, real.length);
    });
  }
}

async function resultsOfReading(folder: string): Promise<string[]> {
  const supplied = Object.entries(ENVIRONMENT).flatMap(([name, value]) => ["--env", `${name}=${value}`]);
  await run(TWINFORM, ["convert", ".", "--to", "json", "--out", "read", "--unset", "UNSET", ...supplied], folder);
  const stack = withGivenValues(join(folder, "read")) as { locals: { results: string } };
  return JSON.parse(Buffer.from(stack.locals.results, "hex").toString()) as string[];
}
