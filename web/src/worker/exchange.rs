//! A request and its response, as JavaScript passes them.

use js_sys::Uint8Array;
use wasm_bindgen::JsValue;
use web_sys::{Blob, FileReaderSync};

use crate::protocol::{Request, Response};

/// `None` asks the script to load the Python parser, and to pass the same request again.
pub fn exchange(
    request: &[u8],
    attachment: Option<Blob>,
    answer: impl FnOnce(Request, &[u8]) -> Response,
) -> Result<Option<Vec<u8>>, JsValue> {
    let attachment = match attachment {
        Some(blob) => Uint8Array::new(&FileReaderSync::new()?.read_as_array_buffer(&blob)?.into()).to_vec(),
        None => Vec::new(),
    };
    let exchanged = postcard::from_bytes(request).and_then(|request| match answer(request, &attachment) {
        Response::NeedsPythonParser => Ok(None),
        response => postcard::to_allocvec(&response).map(Some),
    });
    exchanged.map_err(|error| error.to_string().into())
}
