// What wasm-bindgen makes of web/src/bin/worker.rs.

export default function instantiate(): Promise<unknown>;

export class Responder {
  answer(request: Uint8Array, attachment: Blob | undefined): Uint8Array;
}
