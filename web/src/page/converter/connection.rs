//! One running worker.
//!
//! This is not `gloo::worker`, which can neither tell that a worker has failed nor end it.

use gloo::events::EventListener;
use js_sys::{Array, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{MessageEvent, Worker, WorkerOptions, WorkerType};
use yew::Callback;

use super::worker_data::Envelope;
use crate::protocol::Response;

#[derive(Default, Clone, Copy, PartialEq)]
pub enum WorkerKind {
    #[default]
    First,
    Full,
}

pub enum Event {
    Answered(Response),
    /// The full worker has loaded.
    Ready,
    Failed,
}

pub struct Connection {
    worker: Worker,
    _listeners: [EventListener; 2],
}

impl Connection {
    pub fn open(worker_kind: WorkerKind, on_event: &Callback<(Worker, Event)>) -> Result<Self, JsValue> {
        let options = WorkerOptions::new();
        options.set_type(WorkerType::Module);
        // Relative to the page, so that the site works under any path.
        let script = if worker_kind == WorkerKind::First { "./start-first.js" } else { "./start-worker.js" };
        let worker = Worker::new_with_options(script, &options)?;
        if worker_kind == WorkerKind::First {
            worker.post_message(&wasm_bindgen::module())?;
        }

        let sender = worker.clone();
        let on_message = on_event.reform(move |event| (sender.clone(), event));
        let on_failure = on_message.clone();
        let responses = EventListener::new(&worker, "message", move |event| {
            on_message.emit(match event.dyn_ref().map(MessageEvent::data).filter(|data| !data.is_null()) {
                Some(data) => {
                    postcard::from_bytes(&Uint8Array::from(data).to_vec()).map_or(Event::Failed, Event::Answered)
                }
                None => Event::Ready,
            });
        });
        let failures = EventListener::new(&worker, "error", move |_| on_failure.emit(Event::Failed));
        Ok(Self { worker, _listeners: [responses, failures] })
    }

    pub fn is_to(&self, worker: &Worker) -> bool {
        self.worker == *worker
    }

    /// A blob travels by reference, so the page never holds a large schema's bytes.
    pub fn send(&self, (request, attachment): &Envelope) -> Result<(), JsValue> {
        let request = postcard::to_allocvec(request).map_err(|error| error.to_string())?;
        self.worker.post_message(&Array::of2(&Uint8Array::from(request.as_slice()), &attachment.clone().into()))
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}
