//! A request and its response, as JavaScript passes them.

use js_sys::Uint8Array;
use wasm_bindgen::JsValue;
use web_sys::{Blob, FileReaderSync};

use crate::protocol::{Request, Response};

pub fn exchange(
    request: JsValue,
    attachment: Option<Blob>,
    answer: impl FnOnce(Request, &[u8]) -> Response,
) -> Result<JsValue, JsValue> {
    let attachment = match attachment {
        Some(blob) => Uint8Array::new(&FileReaderSync::new()?.read_as_array_buffer(&blob)?.into()).to_vec(),
        None => Vec::new(),
    };
    Ok(serde_wasm_bindgen::to_value(&answer(serde_wasm_bindgen::from_value(request)?, &attachment))?)
}
