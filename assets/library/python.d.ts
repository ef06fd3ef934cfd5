// What wasm-bindgen makes of web/src/bin/python.rs.

export default function instantiate(options: { module_or_path: Uint8Array }): Promise<unknown>;

export function parse(request: Uint8Array): Uint8Array;
