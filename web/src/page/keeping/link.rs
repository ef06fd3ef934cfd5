//! Work in the fragment of the page's address, which a browser sends to no server.

use gloo::utils::{history, window};
use twinform_core::secrecy;
use twinform_core::source::decode;
use twinform_core::{Layout, Target};
use wasm_bindgen::JsValue;

use super::{Content, Fault, Source, Work};

/// Firefox opens no longer address.
const MOST_LETTERS: usize = 1_000_000;

pub fn to(work: &Work) -> Result<String, Fault> {
    Some(format!("{}#{}", page_address(), work.pack()?)).filter(|it| it.len() <= MOST_LETTERS).ok_or(Fault::TooLarge)
}

/// The fragment that opens this text, for the widget.
pub fn fragment_for(text: &str) -> Result<String, String> {
    let name = Layout::name_for(text).unwrap_or("main.tf").to_owned();
    let view = if Target::of_file(&name) == Some(Target::Hcl) { Target::TypeScript } else { Target::Hcl };
    let source = Source { tabs: vec![(name, Content(text.as_bytes().into()))], ..Source::default() };
    Work { source, view, ..Work::default() }.pack().map_err(|fault| fault.to_string())
}

/// Takes the work out of the address bar, or a reload would open it over the visitor's edits.
pub fn take() -> Option<Result<Work, Fault>> {
    let fragment = window().location().hash().ok()?;
    let packed = fragment.strip_prefix('#').filter(|text| text.starts_with(|first: char| first.is_ascii_digit()))?;
    drop(history().replace_state_with_url(&JsValue::NULL, "", Some(&page_address())));
    Some(Work::unpack(packed))
}

/// Each place as `file:line`.
pub fn possible_secrets(source: &Source) -> Vec<String> {
    let texts = source.files().filter_map(|(name, content)| Some((name, decode(&content.0)?)));
    texts
        .flat_map(|(name, text)| secrecy::suspect_lines(&text).into_iter().map(move |line| format!("{name}:{line}")))
        .collect()
}

fn page_address() -> String {
    let address = window().location().href().unwrap_or_default();
    address.split('#').next().unwrap_or_default().to_owned()
}
