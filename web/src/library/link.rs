//! A link that opens a text in the playground.

use serde::Deserialize;
use twinform_core::api::{Error, OptionValue, Target};

use crate::work::{Packed, Pane};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LinkOptions {
    view: Option<String>,
}

/// The part of the link after the `#`.
pub fn fragment(text: &str, options: &LinkOptions) -> Result<String, Error> {
    let (view, pane) = match options.view.as_deref() {
        None => (None, Pane::Conversion),
        Some("graph") => (None, Pane::Graph),
        Some(name) => {
            let target = Target::named(name).ok_or_else(|| Error::WrongCall(format!("there is no view {name}")))?;
            (Some(target), Pane::Conversion)
        }
    };
    Packed::of_text(text, view, pane).pack().map_err(|fault| Error::WrongCall(fault.to_string()))
}
