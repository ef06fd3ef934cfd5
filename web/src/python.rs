//! Calls the Python parser in its own WebAssembly module, `src/bin/python.rs`.

use std::cell::RefCell;

use js_sys::{Function, Uint8Array};
use twinform_core::api::PythonParser;
use wasm_bindgen::JsValue;

thread_local! {
    static PARSE: RefCell<Option<Function>> = const { RefCell::new(None) };
}

/// `parse` is the function that the module exports.
pub fn parser(parse: Function) -> PythonParser {
    PARSE.set(Some(parse));
    PythonParser::remote(exchange)
}

/// If the module fails, this returns no bytes, and the core reports an internal error.
fn exchange(request: &[u8]) -> Vec<u8> {
    let answer = PARSE.with_borrow(|parse| parse.as_ref()?.call1(&JsValue::NULL, &Uint8Array::from(request)).ok());
    answer.map(|bytes| Uint8Array::from(bytes).to_vec()).unwrap_or_default()
}
