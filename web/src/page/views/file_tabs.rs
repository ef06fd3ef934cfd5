use std::rc::Rc;

use twinform_core::Layout;
use twinform_core::source::{Severity, path};
use web_sys::{Element, ScrollIntoViewOptions, ScrollLogicalPosition};
use yew::prelude::*;

use super::icon::Icon;
use super::name_field::NameField;
use crate::page::files::{File, FileChange, Files};
use crate::protocol::Problem;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub files: Files,
    pub problems: Rc<[Problem]>,
    pub on_change: Callback<FileChange>,
    /// The control that had the keyboard's focus is going away.
    pub on_done: Callback<()>,
}

/// Plain buttons and not ARIA tabs, which may not hold other controls.
#[component]
pub fn FileTabs(props: &Props) -> Html {
    let Props { files, on_change, .. } = props;
    let is_renaming = use_state_eq(|| false);
    let list = use_node_ref();
    let active = files.active().map(|file| file.id);

    use_effect_with((active, *is_renaming), {
        let list = list.clone();
        move |_| {
            scroll_to_active(&list);
        }
    });

    let add = {
        let is_renaming = is_renaming.setter();
        on_change.reform(move |_| {
            is_renaming.set(true);
            FileChange::Add
        })
    };
    let rename = {
        let is_renaming = is_renaming.setter();
        Callback::from(move |_| is_renaming.set(true))
    };
    let tab = |file: &File| {
        let is_active = Some(file.id) == active;
        html! {
            <li key={file.id.0} class={classes!("tab", "file-tab", is_active.then_some("active"))}>
                if is_active && *is_renaming {
                    {name_field(props, file, is_renaming.setter())}
                } else {
                    {controls(props, file, is_active, &rename)}
                }
            </li>
        }
    };
    html! {
        <>
            <ul class="tabs" aria-label="Files" ref={list}>{for files.iter().map(tab)}</ul>
            if files.layout() != Layout::Synthesized {
                {Icon::Add.button("Add a file".to_owned(), add)}
            }
            {Icon::Rename.button("Rename this file".to_owned(), rename)}
        </>
    }
}

/// The same for every tab: if selecting one moved them, a double click could land on a close button.
fn controls(props: &Props, file: &File, is_active: bool, rename: &Callback<MouseEvent>) -> Html {
    let File { id, name, .. } = file.clone();
    let on_done = props.on_done.clone();
    let close = props.on_change.reform(move |_| {
        on_done.emit(());
        FileChange::Close(id)
    });
    let has_errors = props.problems.iter().any(|problem| {
        problem.severity == Severity::Error && problem.location.as_ref().is_some_and(|place| *place.path == *name)
    });
    html! {
        <>
            <button
                class={classes!("file-name", has_errors.then_some("has-errors"))}
                title={name.clone()}
                aria-current={is_active.to_string()}
                onclick={props.on_change.reform(move |_| FileChange::Select(id))}
                ondblclick={rename}
            >
                {label(&name)}
            </button>
            {Icon::Close.button(format!("Close {name}"), close)}
        </>
    }
}

/// Stacks' files all have one name, so their folders tell them apart.
fn label(name: &str) -> &str {
    let folder = path::file_name(path::parent(name));
    if Layout::of_file(name) == Some(Layout::Synthesized) && !folder.is_empty() { folder } else { name }
}

fn name_field(props: &Props, file: &File, is_renaming: UseStateSetter<bool>) -> Html {
    let (id, files, on_change) = (file.id, props.files.clone(), props.on_change.clone());
    let check = move |name: String| files.check_name(id, &name);
    let on_finish = move |name: Option<String>| {
        is_renaming.set(false);
        if let Some(name) = name {
            on_change.emit(FileChange::Rename(id, name));
        }
    };
    html! { <NameField name={file.name.clone()} {check} {on_finish} on_leave={&props.on_done} /> }
}

fn scroll_to_active(list: &NodeRef) -> Option<()> {
    let options = ScrollIntoViewOptions::new();
    options.set_block(ScrollLogicalPosition::Nearest);
    list.cast::<Element>()?.query_selector(".active").ok()??.scroll_into_view_with_scroll_into_view_options(&options);
    Some(())
}
