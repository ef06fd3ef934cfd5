import { execFile } from "node:child_process";
import { promisify } from "node:util";

/** Gives a command's standard output, or fails with all that it printed. */
export async function run(command: string, args: string[], cwd: string, env: NodeJS.ProcessEnv = {}): Promise<string> {
  const options = { cwd, env: { ...process.env, ...env }, maxBuffer: 2 ** 28 };
  try {
    return (await promisify(execFile)(command, args, options)).stdout;
  } catch (error) {
    const { message, stdout = "" } = error as Error & { stdout?: string };
    // eslint-disable-next-line preserve-caught-error -- as a cause, it would print the same output twice more
    throw new Error(`in ${cwd}\n${message}${stdout}`);
  }
}
