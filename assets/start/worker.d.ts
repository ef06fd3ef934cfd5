// What wasm-bindgen makes of web/src/bin/worker.rs.

export default function instantiate(options: { module_or_path: Response }): Promise<unknown>;

export class Responder {
  /** It gives `undefined` if it needs the Python parser first. */
  answer(request: Uint8Array, attachment: Blob | undefined): Uint8Array | undefined;
  setPythonParser(parse: (request: Uint8Array) => Uint8Array): void;
}
