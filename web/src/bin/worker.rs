//! The full worker's WebAssembly module, as `assets/start/` and `assets/library/` see it.

use js_sys::Function;
use twinform_core::api::Session;
use twinform_web::worker::{Engine, exchange};
use twinform_web::{library, python};
use wasm_bindgen::prelude::*;
use web_sys::Blob;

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

    #[wasm_bindgen(js_name = setPythonParser)]
    pub fn set_python_parser(&mut self, parse: Function) {
        self.0.set_python_parser(python::parser(parse));
    }

    pub fn answer(&mut self, request: &[u8], attachment: Option<Blob>) -> Result<Option<Vec<u8>>, JsValue> {
        exchange(request, attachment, |request, attachment| self.0.answer(request, attachment))
    }
}

#[wasm_bindgen]
#[derive(Default)]
pub struct Library(Session);

#[wasm_bindgen]
impl Library {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    #[wasm_bindgen(js_name = setPythonParser)]
    pub fn set_python_parser(&mut self, parse: Function) {
        self.0.set_python_parser(python::parser(parse));
    }

    /// A damaged file can be added again.
    #[wasm_bindgen(js_name = addSchema)]
    pub fn add_schema(&mut self, name: &str, bytes: &[u8]) -> Result<(), JsError> {
        let added = self.0.add_bundled_schema(name, bytes);
        added.map_err(|cause| JsError::new(&format!("cannot use the schema of {name}: {cause}")))
    }

    pub fn call(
        &mut self,
        function: &str,
        sources: JsValue,
        schemas: JsValue,
        options: &str,
    ) -> Result<JsValue, JsValue> {
        let (sources, schemas): (_, Vec<String>) =
            (serde_wasm_bindgen::from_value(sources)?, serde_wasm_bindgen::from_value(schemas)?);
        let answer = library::call(&mut self.0, function, sources, &schemas, options);
        Ok(serde_wasm_bindgen::to_value(&answer.map_err(|message| JsError::new(&message))?)?)
    }
}
