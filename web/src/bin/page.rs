//! The page's WebAssembly module. The first worker runs it too, so that what they share is downloaded once.

use twinform_web::worker::{Engine, exchange};
use wasm_bindgen::prelude::*;
use web_sys::Blob;

fn main() {
    if web_sys::window().is_some() {
        yew::Renderer::<twinform_web::page::App>::new().render();
    }
}

#[wasm_bindgen]
#[derive(Default)]
pub struct Responder(Engine);

#[wasm_bindgen]
impl Responder {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn answer(&mut self, request: &[u8], attachment: Option<Blob>) -> Result<Option<Vec<u8>>, JsValue> {
        exchange(request, attachment, |request, attachment| self.0.answer_first(request, attachment))
    }
}
