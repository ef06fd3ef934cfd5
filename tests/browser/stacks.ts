// Small syntheses, as the library writes them.

export const PET = "pets_dog_5E4E8A1C";

export function synthesized(stackName: string, length: number): string {
  return JSON.stringify({
    "//": { metadata: { backend: "local", stackName, version: "0.21.0" } },
    output: { name: { value: `\${random_pet.${PET}.id}` } },
    resource: {
      random_pet: { [PET]: { "//": { metadata: { path: `${stackName}/pets/dog`, uniqueId: PET } }, length } },
    },
    terraform: { required_providers: { random: { source: "hashicorp/random", version: "3.7.2" } } },
  });
}

export const OUTPUT_FOLDER = {
  "manifest.json": JSON.stringify({ stacks: { dev: {}, prod: {} } }),
  "stacks/dev/cdk.tf.json": synthesized("dev", 1),
  "stacks/prod/cdk.tf.json": synthesized("prod", 2),
};
