use std::rc::Rc;

use twinform_core::api::files::Layout;
use twinform_core::api::{Bindings, Library, Target};
use yew::prelude::*;

use super::fields::{picker, typed};
use crate::page::message::Message;
use crate::protocol::Settings;

const LIBRARY: Choice<Library> = Choice {
    label: "Library",
    help: "CDK Terrain, or the archived CDK for Terraform 0.21",
    options: &[("cdktn", Library::Cdktn), ("cdktf", Library::Cdktf)],
};
const BINDINGS: Choice<Option<Bindings>> = Choice {
    label: "Bindings",
    help: "Take the provider classes from published packages, or generate them in the project. Automatic uses a package if one fits",
    options: &[("automatic", None), ("prebuilt", Some(Bindings::Prebuilt)), ("generated", Some(Bindings::Generated))],
};
const SHAPE: Choice<bool> = Choice {
    label: "Shape",
    help: "A stack with the same addresses, or a reusable class with typed options",
    options: &[("stack", false), ("construct", true)],
};
const NAMES: Choice<bool> = Choice {
    label: "Names",
    help: "Keep every address, or replace hashed names with readable ones and write moved blocks for them",
    options: &[("as in the state", false), ("readable, with moved blocks", true)],
};
/// The label, the help and the placeholder.
const NAME: [&str; 3] = ["Name", "The name of the module block that the class replaces", "automatic"];
const INCLUDE: [&str; 3] = [
    "Include",
    "Globs for more files to put in the download, separated by spaces, as with --include. A glob that starts with ! leaves files out",
    "more files",
];

#[derive(Properties, PartialEq)]
pub struct Props {
    pub view: Target,
    /// The source's layout.
    pub layout: Layout,
    /// Whether the workspace has other files than source files.
    pub has_files: bool,
    pub stacks: Vec<Rc<str>>,
    pub stack: Option<Rc<str>>,
    pub settings: Settings,
    pub on_message: Callback<Message>,
}

/// Shows only the settings that apply to the view.
#[component]
pub fn SettingsBar(props: &Props) -> Html {
    let Settings { library, bindings, is_construct, construct_name, renames, include } = &props.settings;
    let is_code = props.view.is_code();
    html! {
        <div class="settings" role="group" aria-label="Settings">
            if props.stacks.len() > 1 {
                {stack_picker(&props.stacks, props.stack.as_ref(), &props.on_message)}
            }
            if props.view.can_rename() {
                {NAMES.view(*renames, setter(props, |settings, value| settings.renames = value))}
            } else if props.view == Target::Json && props.layout != Layout::Module {
                <p class="setting note">{"This is the JSON that the library synthesizes"}</p>
            } else {
                {LIBRARY.view(*library, setter(props, |settings, value| settings.library = value))}
                {BINDINGS.view(*bindings, setter(props, |settings, value| settings.bindings = value))}
            }
            if is_code {
                {SHAPE.view(*is_construct, setter(props, |settings, value| settings.is_construct = value))}
            }
            if is_code && *is_construct {
                {text_field(NAME, construct_name, setter(props, |settings, text| settings.construct_name = text))}
            }
            if props.has_files || !include.is_empty() {
                {text_field(INCLUDE, include, setter(props, |settings, text| settings.include = text))}
            }
        </div>
    }
}

fn text_field([label, help, placeholder]: [&'static str; 3], text: &str, on_type: Callback<String>) -> Html {
    html! {
        <label class="setting" title={help}>
            <span>{label}</span>
            <input
                value={text.to_owned()}
                {placeholder}
                spellcheck="false"
                autocapitalize="off"
                autocomplete="off"
                oninput={on_type.reform(|event: InputEvent| typed(&event))}
            />
        </label>
    }
}

pub fn stack_picker(stacks: &[Rc<str>], stack: Option<&Rc<str>>, on_message: &Callback<Message>) -> Html {
    let words = ["Stack", "Each stack has a state of its own, and a folder of its own in the download"];
    let choices = stacks.iter().map(|name| (name.to_string(), name.to_string())).collect();
    picker(words, choices, &stack.map(ToString::to_string).unwrap_or_default(), &on_message.reform(Message::ShowStack))
}

fn setter<T: 'static>(props: &Props, set: fn(&mut Settings, T)) -> Callback<T> {
    let settings = props.settings.clone();
    props.on_message.reform(move |value| {
        let mut settings = settings.clone();
        set(&mut settings, value);
        Message::SetSettings(settings)
    })
}

struct Choice<T: 'static> {
    label: &'static str,
    help: &'static str,
    options: &'static [(&'static str, T)],
}

impl<T: Copy + PartialEq> Choice<T> {
    fn view(self, chosen: T, on_choose: Callback<T>) -> Html {
        let choices = self.options.iter().map(|&(name, value)| (value, name.to_owned())).collect();
        picker([self.label, self.help], choices, &chosen, &on_choose)
    }
}
