// What wasm-bindgen makes of web/src/bin/worker.rs, as far as the library uses it.

export default function instantiate(options: { module_or_path: Uint8Array }): Promise<unknown>;

export interface Answer {
  needs: string[];
  needsPython: boolean;
  /** It is empty while something is needed. */
  json: string;
  files?: [string, Uint8Array][];
}

export class Library {
  addSchema(name: string, bytes: Uint8Array): void;
  setPythonParser(parse: (request: Uint8Array) => Uint8Array): void;
  call(name: string, sources: unknown[], schemas: string[], options: string): Answer;
}
