// What wasm-bindgen makes of web/src/bin/worker.rs.

export default function instantiate(): Promise<unknown>;

export class Responder {
  answer(request: unknown, attachment: Blob | undefined): unknown;
}
