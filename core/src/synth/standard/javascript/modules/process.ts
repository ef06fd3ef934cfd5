// Node's `process`, as it is for a program that the `app` command starts.
import { entryArguments, entryFile, environment, exit as leave, ignore, unknown, workingFolder } from "twinform";

export const env = environment;
export const argv = ["node", entryFile, ...entryArguments];
export const cwd = workingFolder;
export const exitCode = undefined;
export const exit = (code = exitCode): never => leave(code);
export const arch = unknown("os.arch()");
export const platform = unknown("os.platform()");
export const stdout = { write: ignore };
export const stderr = stdout;
export const emitWarning = ignore;
