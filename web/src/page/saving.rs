//! Hands a file to the browser's downloads.

use gloo::file::{Blob, ObjectUrl};
use gloo::timers::callback::Timeout;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::HtmlElement;

use crate::protocol::Archive;

/// Nothing tells when the browser has finished reading the file.
const KEPT_MILLISECONDS: u32 = 60_000;

pub fn save(archive: &Archive) -> Result<(), JsValue> {
    let url = ObjectUrl::from(Blob::new_with_options(archive.bytes.as_slice(), Some("application/zip")));
    let link: HtmlElement = gloo::utils::document().create_element("a")?.dyn_into()?;
    link.set_attribute("href", &url)?;
    link.set_attribute("download", &archive.name)?;
    link.click();
    Timeout::new(KEPT_MILLISECONDS, move || drop(url)).forget();
    Ok(())
}
