//! The Rust side of the IndexedDB glue in `assets/storage/`.

use std::rc::Rc;

use js_sys::Promise;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use yew::Callback;

use crate::work::{Fault, Listing, Loaded, Write};

#[derive(Clone)]
pub struct Store(Rc<(Glue, Closure<dyn Fn()>)>);

impl Store {
    /// `on_change` is called when another browser tab has written.
    pub fn new(on_change: Callback<()>) -> Self {
        let listener = Closure::new(move || on_change.emit(()));
        Self(Rc::new((Glue::new(&listener), listener)))
    }

    /// With `sweeps`, the contents that no record names are removed first.
    pub async fn list(&self, sweeps: bool) -> Result<Listing, Fault> {
        serde_wasm_bindgen::from_value(settled(self.0.0.list(sweeps)).await?).map_err(|_| Fault::Damaged)
    }

    /// `None` if another browser tab has replaced the record.
    pub async fn read(&self, key: &str) -> Result<Option<Loaded>, Fault> {
        serde_wasm_bindgen::from_value(settled(self.0.0.read(key)).await?).map_err(|_| Fault::Damaged)
    }

    /// The transaction starts at once. The result has the write, without its contents, and whether it has worked.
    pub fn write(&self, write: Write) -> impl Future<Output = (Write, bool)> + use<> {
        let promise = self.0.0.write(serde_wasm_bindgen::to_value(&write).unwrap_or_default());
        let write = Write { contents: Vec::new(), ..write };
        async { (write, settled(promise).await.is_ok()) }
    }
}

async fn settled(promise: Promise) -> Result<JsValue, Fault> {
    JsFuture::from(promise).await.map_err(|_| Fault::Refused)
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
