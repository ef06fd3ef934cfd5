// Compiled into the Python bindings. The library runs in a Node process that jsii starts once, with no way to change
// its working folder or its environment.
declare const process: { chdir(folder: string): void; env: Record<string, string> };

export class Kernel {
  public enter(folder: string, context: string): void {
    process.chdir(folder);
    process.env.CDKTF_CONTEXT_JSON = context;
  }
}
