//! Work in the fragment of the page's address, which a browser sends to no server.

use gloo::utils::{history, window};
use wasm_bindgen::JsValue;

use super::notices::{Notice, Topic};
use super::{App, Dialog, Message, Pending, clipboard};
use crate::work::{Fault, Packed, Pane, Sharing, listed};

/// Firefox opens no longer address.
const MOST_LETTERS: usize = 1_000_000;

impl App {
    pub(super) fn share(&mut self) {
        let workspace = self.session.workspace();
        let Some(needed) = self.results.needed(workspace.pane == Pane::Migration) else {
            return self.pending = Some(Pending::Share);
        };
        let sharing = workspace.sharing(&needed);
        if sharing.files.is_empty() {
            let text =
                "No link was made. A link never holds a state, a plan, a key, a dotenv file or what is made from one.";
            self.notices.post(Notice::failure(Topic::Sharing, text));
        } else if sharing.needs_consent() {
            self.dialog = Some(Dialog::Share(sharing));
        } else {
            self.copy_link(&sharing);
        }
    }

    pub(super) fn copy_link(&mut self, sharing: &Sharing) {
        self.dialog = None;
        let packed = self.session.workspace().link(sharing);
        let address = packed.pack().map(|fragment| format!("{}#{fragment}", page_address()));
        let address = match address.and_then(|it| Some(it).filter(|it| it.len() <= MOST_LETTERS).ok_or(Fault::TooLarge))
        {
            Ok(address) => address,
            Err(fault) => {
                return self.notices.post(Notice::failure(Topic::Sharing, format!("No link was made: {fault}.")));
            }
        };
        let held = listed(sharing.files.iter().filter(|file| file.is_ticked).map(|file| file.name.clone()).collect());
        let left_out = Some(packed.source.left_out).filter(|names| !names.is_empty());
        let lacks = left_out.map(|names| format!(" It lacks {}.", listed(names))).unwrap_or_default();
        self.link.send_future(async move {
            let link = (!clipboard::copy(&address).await).then_some(address);
            let outcome = if link.is_some() { "Copy this link." } else { "Copied a link." };
            Message::Post(Notice { link, ..Notice::new(Topic::Sharing, format!("{outcome} It holds {held}.{lacks}")) })
        });
    }

    pub(super) fn follow_link(&mut self) {
        match take_link() {
            Some(Ok(packed)) => {
                self.add_workspace(packed.workspace());
                self.shows_source = false;
                if !packed.source.left_out.is_empty() {
                    let text = format!("The link came without {}.", listed(packed.source.left_out));
                    self.notices.post(Notice::new(Topic::Missing, text));
                }
            }
            Some(Err(fault)) => {
                self.notices.post(Notice::failure(Topic::Recall, format!("Could not open the link: {fault}.")))
            }
            None => {}
        }
    }
}

/// Takes the work out of the address bar, or a reload would open it again.
fn take_link() -> Option<Result<Packed, Fault>> {
    let fragment = window().location().hash().ok()?;
    let packed = fragment.strip_prefix('#').filter(|text| text.starts_with(|first: char| first.is_ascii_digit()))?;
    drop(history().replace_state_with_url(&JsValue::NULL, "", Some(&page_address())));
    Some(Packed::unpack(packed))
}

fn page_address() -> String {
    let address = window().location().href().unwrap_or_default();
    address.split('#').next().unwrap_or_default().to_owned()
}
