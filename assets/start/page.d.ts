// What wasm-bindgen makes of web/src/bin/page.rs.

export default function instantiate(options: { module_or_path: WebAssembly.Module | Response }): Promise<unknown>;

export class Responder {
  answer(request: Uint8Array, attachment: Blob | undefined): Uint8Array | undefined;
}
