//! The Rust side of the IndexedDB glue in `assets/storage/`.

use std::rc::Rc;

use js_sys::Promise;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use yew::Callback;

use crate::work::{Listing, Loaded, StorageError, Write};

#[derive(Clone)]
pub struct Store(Rc<(Glue, Closure<dyn Fn()>)>);

impl Store {
    /// `on_change` is called when another browser tab has written.
    pub fn new(on_change: Callback<()>) -> Self {
        let listener = Closure::new(move || on_change.emit(()));
        Self(Rc::new((Glue::new(&listener), listener)))
    }

    /// If `sweeps` is true, this first deletes the contents that no record refers to.
    pub async fn list(&self, sweeps: bool) -> Result<Listing, StorageError> {
        serde_wasm_bindgen::from_value(settled(self.0.0.list(sweeps)).await?).map_err(|_| StorageError::Damaged)
    }

    /// `None` if another browser tab has replaced the record.
    pub async fn read(&self, key: &str) -> Result<Option<Loaded>, StorageError> {
        serde_wasm_bindgen::from_value(settled(self.0.0.read(key)).await?).map_err(|_| StorageError::Damaged)
    }

    /// Starts the transaction at once. The result has the write, without its contents, and whether it succeeded.
    pub fn write(&self, write: Write) -> impl Future<Output = (Write, bool)> + use<> {
        let promise = match serde_wasm_bindgen::to_value(&write) {
            Ok(change) => self.0.0.write(change),
            Err(error) => Promise::reject(&error.into()),
        };
        let write = Write { contents: Vec::new(), ..write };
        async { (write, settled(promise).await.is_ok()) }
    }
}

async fn settled(promise: Promise) -> Result<JsValue, StorageError> {
    JsFuture::from(promise).await.map_err(|_| StorageError::Refused)
}

// `assets/start/start-page.ts` makes it a global.
#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = Store)]
    type Glue;

    #[wasm_bindgen(constructor, js_class = "Store")]
    fn new(on_change: &Closure<dyn Fn()>) -> Glue;

    #[wasm_bindgen(method)]
    fn list(this: &Glue, sweeps: bool) -> Promise;

    #[wasm_bindgen(method)]
    fn read(this: &Glue, key: &str) -> Promise;

    #[wasm_bindgen(method)]
    fn write(this: &Glue, write: JsValue) -> Promise;
}
