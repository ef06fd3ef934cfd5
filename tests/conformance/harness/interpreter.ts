// Runs Python projects one after another in one process. Loading the library and its bindings takes most of a run.
import { spawn, type ChildProcessByStdio } from "node:child_process";
import type { Socket } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable, Writable } from "node:stream";

export class Interpreter {
  readonly #child: ChildProcessByStdio<Writable, Readable, Readable>;
  readonly #answers: AsyncIterator<string, undefined>;
  #previous: Promise<unknown> = Promise.resolve();
  /** What the current run has written to standard error, which is shown only if it fails. */
  #errorOutput = "";

  /** The child ends when this process ends, because its input is then closed. */
  constructor(python: string) {
    this.#child = spawn(python, [join(import.meta.dirname, "interpreter.py")], {
      env: { ...process.env, NODE_OPTIONS: `--import=${import.meta.resolve("./lazy-bindings.ts")}` },
    });
    this.#child.unref();
    (this.#child.stderr as Socket).unref().on("data", (chunk: Buffer) => (this.#errorOutput += chunk.toString()));
    this.#answers = createInterface(this.#child.stdout)[Symbol.asyncIterator]();
  }

  /** Gives what the project's main.py printed, or fails with its traceback. */
  run(project: string): Promise<string> {
    const printed = this.#previous.then(() => this.#ask(project));
    this.#previous = Promise.allSettled([printed]);
    return printed;
  }

  async #ask(project: string): Promise<string> {
    const output = this.#child.stdout as Socket;
    output.ref();
    this.#errorOutput = "";
    this.#child.stdin.write(`${project}\n`);
    const { value = '{ "error": "Python stopped" }' } = await this.#answers.next();
    output.unref();
    const { printed = "", error } = JSON.parse(value) as { printed?: string; error?: string };
    if (error !== undefined) throw new Error(`in ${project}\n${this.#errorOutput}${error}`);
    return printed;
  }
}
