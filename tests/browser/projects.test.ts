import assert from "node:assert/strict";
import { join } from "node:path";

import { convertOnCommandLine, makeFolder, unzip } from "./folders.ts";
import { visit } from "./site.ts";

const EVERY_BYTE = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));
const SHOP = {
  "main.tf": `module "pets" {
  source = "./modules/pets"
}

resource "local_file" "logo" {
  filename       = "copy.bin"
  content_base64 = filebase64("\${path.module}/files/lögo.bin")
}
`,
  "files/lögo.bin": EVERY_BYTE,
  "modules/pets/main.tf": '\ufeffoutput "name" {\r\n  value = file("${path.module}/name.txt")\r\n}\r\n',
  "modules/pets/name.txt": "Rex\r\n",
  "terraform.tfvars": "# None yet.\n",
  "unused.txt": "",
  ".terraform/modules/old/main.tf": "",
};

visit("the download of each view is the project that the command line writes", async (playground) => {
  const shop = makeFolder("shop", SHOP);
  await playground.load();
  await playground.pickFolder(shop);
  await playground.shows("./modules/pets");

  for (const view of ["TypeScript", "Python", "HCL", "JSON"] as const) {
    await playground.show(view);
    await playground.settle();
    const download = await playground.download();
    assert.equal(download.suggestedFilename(), `shop-${view.toLowerCase()}.zip`);
    const files = await unzip(download);
    assert.deepEqual(files, convertOnCommandLine(shop, "--to", view.toLowerCase()));
    const carried = (end: string): Buffer | undefined =>
      Object.entries(files).find(([path]) => path.endsWith(end))?.[1];
    for (const path of ["files/lögo.bin", "modules/pets/main.tf", "modules/pets/name.txt"] as const) {
      assert.deepEqual(carried(path), Buffer.from(SHOP[path]), path);
    }
    assert.equal(carried("unused.txt"), undefined);
  }
});

visit("the settings change the code and the download", async (playground) => {
  const shop = makeFolder("shop", SHOP);
  await playground.load();
  await playground.pickFolder(shop);
  await playground.shows("@cdktn/provider-local");

  await playground.choose("Library", "cdktf");
  await playground.shows('from "cdktf"');
  await playground.choose("Bindings", "generated");
  await playground.shows("./.gen/providers/local");
  await playground.choose("Shape", "construct");
  await playground.page.getByRole("textbox", { name: "Name", exact: true }).fill("web_shop");
  assert.match(await playground.read("Python"), /class WebShop\w*\(Construct\):/);

  const options = "--to python --library cdktf --bindings generated --as construct --name web_shop";
  assert.deepEqual(await unzip(await playground.download()), convertOnCommandLine(shop, ...options.split(" ")));
});

visit("a download holds the newest edit, and errors stop it", async (playground) => {
  await playground.load();
  await playground.pick({ "main.tf": "output {" });
  await playground.page.getByText("The TypeScript appears once the errors are fixed.").waitFor();
  await playground.button("Download").press("Enter");
  await playground.notices.getByText("Nothing was downloaded. Fix the errors").waitFor();

  await playground.paste('output "a" { value = "first" }');
  await playground.shows("first");
  assert.doesNotMatch(await playground.notices.innerText(), /Nothing was downloaded/);
  await playground.paste('output "a" { value = "second" }');
  assert.match(String((await unzip(await playground.download()))["main.ts"]), /"second"/);
});

visit("dropping what a warning names supplies it, and removing it brings the warning back", async (playground) => {
  const shop = makeFolder("shop", SHOP);
  await playground.load();
  await playground.pick({ "main.tf": SHOP["main.tf"] });
  await playground.problem("missing-module", "./modules/pets").waitFor();
  await playground.problem("missing-file", "lögo.bin").waitFor();

  await playground.dropFromDisk(join(shop, "modules"), join(shop, "files"));
  await playground.button("4 files").click();
  await playground.problems.getByText("Problems (0)").waitFor();
  await playground.button("Delete files/lögo.bin").click();
  await playground.problem("missing-file", "lögo.bin").waitFor();
});

visit("any module of a dropped repository can be converted, with what lies above it", async (playground) => {
  const stage = (name: string): string => `module "${name}" {\n  source = "../../modules/deep/label"\n}\n`;
  const repository = makeFolder("infra", {
    "stages/dev/main.tf": stage("dev"),
    "stages/prod/main.tf": stage("prod"),
    "modules/deep/label/main.tf": 'output "text" {\n  value = "label"\n}\n',
    ".git/HEAD": "",
    "tools/node_modules/left/index.js": "",
    // Chromium lists a folder a hundred entries at a time.
    ...Object.fromEntries(Array.from({ length: 110 }, (_, index) => [`notes/${index}.txt`, ""])),
  });
  await playground.load();
  await playground.dropFromDisk(repository);
  await playground.shows('"dev"');
  await playground.button("113 files").waitFor();
  assert.match(await playground.notices.innerText(), /infra\/stages\/dev is open[^]*infra\/tools\/node_modules/);

  await playground.choose("Folder", "infra/stages/prod");
  await playground.shows('"prod"');
  const files = await unzip(await playground.download());
  assert.deepEqual(files, convertOnCommandLine(join(repository, "stages/prod"), "--to", "typescript"));
  assert.ok(Object.keys(files).some((path) => path.endsWith("label/main.tf")));
});

visit("a folder takes the place of edited files, which Undo brings back", async (playground) => {
  await playground.load();
  await playground.paste("# mine");
  await playground.pickFolder(makeFolder("shop", SHOP));
  await playground.button("6 files").waitFor();
  assert.deepEqual(await playground.fileNames(), ["main.tf", "terraform.tfvars"]);

  await playground.undo("is kept under Earlier");
  assert.equal(await playground.source.innerText(), "# mine");
  assert.deepEqual(await playground.fileNames(), ["main.tf", "variables.tf", "outputs.tf"]);
});

visit("a private file that a deployed module reads stops it, until Include says what to do", async (playground) => {
  const main = 'terraform {\n  backend "s3" {}\n}\nlocals {\n  pages = fileset("site", "**")\n}\n';
  const folder = makeFolder("site", { "main.tf": main, "site/index.html": "", "site/.env": "A=b" });
  await playground.load();
  await playground.pickFolder(folder);
  await playground.problem("incomplete-file-set", "site/.env").waitFor();
  const include = playground.page.getByRole("textbox", { name: "Include" });
  await include.fill("site/.env");
  await playground.shows("fileset");
  assert.deepEqual(
    await unzip(await playground.download()),
    convertOnCommandLine(folder, "--to", "typescript", "--include", "site/.env"),
  );

  await playground.pickFolder(makeFolder("other", { "main.tf": main, "site/.env": "A=b" }));
  await playground.problem("incomplete-file-set", "site/.env").waitFor();
  assert.equal(await include.inputValue(), "");
});
