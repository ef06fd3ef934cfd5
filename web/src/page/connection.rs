//! One running worker.
//!
//! This is not `gloo::worker`, which can neither tell that a worker has failed nor end it.

use gloo::events::EventListener;
use js_sys::Array;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, MessageEvent, Worker, WorkerOptions, WorkerType};
use yew::Callback;

use crate::protocol::{Request, Response};

/// Relative to the page, so that the site works under any path.
const SCRIPT: &str = "./start-worker.js";

pub struct Connection {
    worker: Worker,
    _listeners: [EventListener; 2],
}

impl Connection {
    pub fn open(on_response: Callback<Response>, on_failure: Callback<()>) -> Result<Self, JsValue> {
        let options = WorkerOptions::new();
        options.set_type(WorkerType::Module);
        let worker = Worker::new_with_options(SCRIPT, &options)?;

        let on_unreadable = on_failure.clone();
        let responses = EventListener::new(&worker, "message", move |event| {
            let data = event.dyn_ref().map(MessageEvent::data).unwrap_or_default();
            match serde_wasm_bindgen::from_value(data) {
                Ok(response) => on_response.emit(response),
                Err(_) => on_unreadable.emit(()),
            }
        });
        let failures = EventListener::new(&worker, "error", move |_| on_failure.emit(()));
        Ok(Self { worker, _listeners: [responses, failures] })
    }

    /// A blob travels by reference, so the page never holds a large schema's bytes.
    pub fn send(&self, request: &Request, attachment: Option<&Blob>) -> Result<(), JsValue> {
        let request = serde_wasm_bindgen::to_value(request)?;
        self.worker.post_message(&Array::of2(&request, &attachment.cloned().into()))
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}
