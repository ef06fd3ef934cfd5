// Usage: generate-modules.ts LIBRARY MODULES_AS_JSON FOLDER
// This runs as its own process, because the generator finds local modules from the working folder.
import type * as Generator from "@cdktn/provider-generator";

const [library = "", modules = "", codeMakerOutput = ""] = process.argv.slice(2);
const { ConstructsMaker, TerraformModuleConstraint } = (await import(
  `@${library}/provider-generator`
)) as typeof Generator;

const constraints = (JSON.parse(modules) as string[]).map((module) => new TerraformModuleConstraint(module));
await new ConstructsMaker({ targetLanguage: "typescript", codeMakerOutput } as Generator.GetOptions).generate(
  constraints,
);
