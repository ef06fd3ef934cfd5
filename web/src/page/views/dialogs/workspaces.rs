use js_sys::Date;
use wasm_bindgen::JsValue;
use web_sys::HtmlElement;
use yew::prelude::*;

use crate::page::message::Message;
use crate::page::views::icon::Icon;
use crate::page::views::name_field::NameField;
use crate::page::workspace_action::WorkspaceAction;
use crate::work::{Entry, Handle};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub entries: Vec<Entry>,
    pub on_message: Callback<Message>,
}

#[component]
pub fn WorkspaceList(Props { entries, on_message }: &Props) -> Html {
    let (renamed, list) = (use_state_eq(|| None::<Handle>), use_node_ref());
    let on_leave = Callback::from({
        let list = list.clone();
        move |()| drop(list.cast::<HtmlElement>().map(|list| list.focus()))
    });
    let row = |entry: &Entry| {
        let Entry { handle, title, preview, .. } = entry;
        let act = |action: WorkspaceAction| {
            let (handle, on_leave) = (handle.clone(), on_leave.clone());
            on_message.reform(move |_| {
                on_leave.emit(());
                Message::Manage(handle.clone(), action.clone())
            })
        };
        let (own, setter) = (handle.clone(), renamed.setter());
        if renamed.as_ref() == Some(handle) {
            let (on_message, old) = (on_message.clone(), title.clone());
            let on_finish = move |name: Option<String>| {
                setter.set(None);
                if let Some(name) = name.filter(|name| *name != old) {
                    on_message.emit(Message::Manage(own.clone(), WorkspaceAction::Rename(name)));
                }
            };
            return html! { <li><NameField label="Workspace name" name={title.clone()} check={|_| Ok(())} {on_finish} on_leave={&on_leave} /></li> };
        }
        let state = match entry {
            Entry { is_deleted: true, .. } => "Deleted".to_owned(),
            Entry { is_current: true, .. } => "On screen".to_owned(),
            _ => Date::new(&entry.time.into()).to_locale_string("default", &JsValue::UNDEFINED).into(),
        };
        html! {
            <li class={classes!(entry.is_deleted.then_some("gone"))}>
                <button class="workspace" aria-current={entry.is_current.to_string()} disabled={entry.is_deleted} onclick={act(WorkspaceAction::Show)}>
                    <strong>{title}</strong>{" "}<span class="note">{state}</span>{" "}<code>{preview}</code>
                </button>
                if entry.is_deleted {
                    <button class="button" aria-label={format!("Undo: Deleted {title}")} onclick={act(WorkspaceAction::Restore)}>{"Undo"}</button>
                } else {
                    {Icon::Rename.button(format!("Rename {title}"), Callback::from(move |_| setter.set(Some(own.clone()))))}
                    {Icon::Trash.button(format!("Delete {title}"), act(WorkspaceAction::Delete))}
                }
            </li>
        }
    };
    html! {
        <>
            <p class="note">{"These workspaces are saved in this browser. If you delete one, you can restore it until you leave the page."}</p>
            <ul ref={&list} tabindex="-1" aria-label="Workspaces" data-empty="You have no saved workspaces yet.">{for entries.iter().map(row)}</ul>
        </>
    }
}
