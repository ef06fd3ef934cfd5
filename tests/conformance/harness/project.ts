// A fixture converted for one target. Each step runs at most once, when a test first needs it.
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Target } from "../targets/target.ts";
import type { Fixture } from "./fixtures.ts";
import { ROOT, TWINFORM, WORK } from "./folders.ts";
import { run } from "./process.ts";

export class Project {
  readonly fixture: Fixture;
  readonly target: Target;
  /** The folder for all the files that the tests make from the fixture. */
  readonly work: string;
  readonly folder: string;
  readonly #codeOptions: string[];
  #converted?: Promise<void>;
  #synthesis?: Promise<string>;

  /** `codeOptions` are passed to the conversion to code, but not to the one to JSON. */
  constructor(fixture: Fixture, target: Target, codeOptions: string[] = []) {
    this.#codeOptions = codeOptions;
    this.fixture = fixture;
    this.target = target;
    this.work = join(WORK, target.name, fixture.name);
    this.folder = join(this.work, "project");
  }

  converted(): Promise<void> {
    return (this.#converted ??= this.#convert());
  }

  /** The text of each file of code. */
  async code(): Promise<string[]> {
    await this.converted();
    return this.target.codeFiles(this.folder).map((file) => readFileSync(file, "utf8"));
  }

  synthesis(): Promise<string> {
    return (this.#synthesis ??= this.converted().then(() => this.target.synthesize(this.folder)));
  }

  async stack(): Promise<string> {
    await this.synthesis();
    return join(this.folder, "cdktf.out/stacks/main");
  }

  /** The folder that `--to json` writes. */
  async preview(): Promise<string> {
    await this.converted();
    const folder = join(this.work, "preview");
    await this.#twinform("json", folder);
    return folder;
  }

  async #convert(): Promise<void> {
    rmSync(this.work, { recursive: true, force: true });
    await this.#twinform(this.target.language, this.folder, this.#codeOptions);
    await this.target.install(this.folder, this.fixture);
  }

  async #twinform(form: string, out: string, more: string[] = []): Promise<void> {
    const { module, schema } = this.fixture;
    const options = [...this.target.options, ...more, ...(schema ? ["--schema", schema] : [])];
    await run(TWINFORM, ["convert", module, "--to", form, "--out", out, ...options], ROOT);
  }
}
