// Node's `os`. What it says about the machine is an outside value.
import { environment, unknown } from "twinform";

export const EOL = "\n";
export const homedir = (): string => environment.HOME;
export const arch = (): unknown => unknown("os.arch()");
export const hostname = (): unknown => unknown("os.hostname()");
export const platform = (): unknown => unknown("os.platform()");
export const tmpdir = (): unknown => unknown("os.tmpdir()");
export const userInfo = (): unknown => unknown("os.userInfo()");
