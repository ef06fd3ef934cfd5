//! The worker's WebAssembly module, as `assets/worker/start.ts` sees it.

use js_sys::Uint8Array;
use twinform_web::worker::Engine;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, FileReaderSync};

fn main() {}

#[wasm_bindgen]
#[derive(Default)]
pub struct Responder(Engine);

#[wasm_bindgen]
impl Responder {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn answer(&mut self, request: JsValue, attachment: Option<Blob>) -> Result<JsValue, JsValue> {
        let request = serde_wasm_bindgen::from_value(request)?;
        let attachment = match attachment {
            Some(blob) => Uint8Array::new(&FileReaderSync::new()?.read_as_array_buffer(&blob)?.into()).to_vec(),
            None => Vec::new(),
        };
        Ok(serde_wasm_bindgen::to_value(&self.0.answer(request, &attachment))?)
    }
}
