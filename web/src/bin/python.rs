//! The Python parser as a WebAssembly module of its own, which is downloaded only when there is Python to read.

use wasm_bindgen::prelude::*;

fn main() {}

#[wasm_bindgen]
pub fn parse(request: &[u8]) -> Vec<u8> {
    twinform_core::api::answer_python_request(request)
}
