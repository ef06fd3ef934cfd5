use web_sys::HtmlElement;
use yew::prelude::*;

use super::icon::Icon;
use super::module_picker::ModulePicker;
use crate::page::files::{FileChange, Files};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub files: Files,
    pub on_change: Callback<FileChange>,
    /// The control that had the keyboard's focus is going away.
    pub on_done: Callback<()>,
}

#[component]
pub fn OtherFileList(Props { files, on_change, on_done }: &Props) -> Html {
    let others = files.others();
    let is_open = use_state_eq(|| false);
    let summary = use_node_ref();
    let count = others.paths().len();
    let toggle = {
        let is_open = is_open.clone();
        move |_| is_open.set(!*is_open)
    };
    let remove_all = {
        let on_done = on_done.clone();
        on_change.reform(move |_| {
            on_done.emit(());
            FileChange::RemoveOthers
        })
    };
    let row = |path: &String| {
        let (removed, summary, on_done) = (path.clone(), summary.clone(), on_done.clone());
        let remove = on_change.reform(move |_| {
            if summary.cast::<HtmlElement>().filter(|_| count > 1).is_none_or(|summary| summary.focus().is_err()) {
                on_done.emit(());
            }
            FileChange::RemoveOther(removed.clone())
        });
        html! { <li key={path.as_str()}><span>{path}</span>{Icon::Close.button(format!("Remove {path}"), remove)}</li> }
    };
    html! {
        <div class="drawer other-files">
            <div class="drawer-bar">
                <button class="quiet-button" ref={&summary} aria-expanded={is_open.to_string()} onclick={toggle}>
                    {Icon::Expand.view()}
                    {format!("{count} other {}", if count == 1 { "file" } else { "files" })}
                </button>
                if *is_open {
                    <button class="quiet-button" onclick={remove_all}>{"Remove all"}</button>
                }
                <ModulePicker files={files.clone()} {on_change} />
            </div>
            if *is_open {
                <ul aria-label="Other files">{for others.paths().map(row)}</ul>
            }
        </div>
    }
}
