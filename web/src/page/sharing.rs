//! Links. A link holds the work in the fragment of the page's address, which a browser sends to no server.

use gloo::utils::{history, window};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;
use yew::Callback;

use super::clipboard;
use super::notices::{Notice, Topic};
use crate::work::{Packed, Sharing, StorageError, Workspace, listed};

/// The longest address that Firefox opens.
const MOST_CHARACTERS: usize = 1_000_000;

/// Copies a link with the ticked files, and reports the outcome.
pub fn copy_link(workspace: &Workspace, sharing: &Sharing, on_notice: Callback<Notice>) {
    let packed = workspace.link(sharing);
    let address = match address_of(&packed) {
        Ok(address) => address,
        Err(error) => return on_notice.emit(Notice::failure(Topic::Sharing, format!("No link was made: {error}."))),
    };
    let included = sharing.files.iter().filter(|file| file.is_ticked).map(|file| file.name.clone());
    let mut contents = format!("It includes {}.", listed(included.collect()));
    if !packed.source.left_out.is_empty() {
        contents += &format!(" It does not include {}.", listed(packed.source.left_out));
    }
    spawn_local(async move {
        let link = (!clipboard::copy(&address).await).then_some(address);
        let outcome = if link.is_some() { "Copy this link." } else { "Copied a link." };
        on_notice.emit(Notice { link, ..Notice::new(Topic::Sharing, format!("{outcome} {contents}")) });
    });
}

fn address_of(packed: &Packed) -> Result<String, StorageError> {
    let address = format!("{}#{}", page_address(), packed.pack()?);
    if address.len() <= MOST_CHARACTERS { Ok(address) } else { Err(StorageError::TooLarge) }
}

/// Reads the work in the address bar, and removes it from there, so that a reload does not open it again.
pub fn take_link() -> Option<Result<Packed, StorageError>> {
    let fragment = window().location().hash().ok()?;
    let packed = fragment.strip_prefix('#').filter(|text| text.starts_with(|first: char| first.is_ascii_digit()))?;
    drop(history().replace_state_with_url(&JsValue::NULL, "", Some(&page_address())));
    Some(Packed::unpack(packed))
}

fn page_address() -> String {
    let address = window().location().href().unwrap_or_default();
    address.split_once('#').map_or(address.as_str(), |(page, _)| page).to_owned()
}
