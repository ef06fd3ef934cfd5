use std::rc::Rc;

use twinform_core::api::files::Layout;
use twinform_core::api::{Severity, path};
use yew::prelude::*;

use super::icon::Icon;
use super::name_field::NameField;
use super::scrolling::scroll_to;
use crate::page::changes::Change;
use crate::protocol::Problem;
use crate::work::{File, Workspace};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub workspace: Workspace,
    pub problems: Rc<[Problem]>,
    pub on_change: Callback<Change>,
    /// The control that had the keyboard's focus is going away.
    pub on_done: Callback<()>,
}

/// These are plain buttons, because ARIA tabs may not contain other controls.
#[component]
pub fn FileTabs(props: &Props) -> Html {
    let Props { workspace, on_change, .. } = props;
    let is_renaming = use_state_eq(|| false);
    let list = use_node_ref();
    let active = workspace.active().map(|(_, file)| file.id);

    use_effect_with((active, *is_renaming), {
        let list = list.clone();
        move |_| scroll_to(&list, ".active")
    });

    let add = {
        let (is_renaming, folder) = (is_renaming.setter(), workspace.folder().to_owned());
        on_change.reform(move |_| {
            is_renaming.set(true);
            Change::AddFile(folder.clone())
        })
    };
    let rename = {
        let is_renaming = is_renaming.setter();
        Callback::from(move |_| is_renaming.set(true))
    };
    let tab = |(path, file): (&String, &File)| {
        let is_active = Some(file.id) == active;
        html! {
            <li key={path.as_str()} class={classes!("tab", "file-tab", is_active.then_some("active"))}>
                if is_active && *is_renaming {
                    {name_field(props, path, is_renaming.setter())}
                } else {
                    {controls(props, path, is_active, &rename)}
                }
            </li>
        }
    };
    html! {
        <>
            <ul class="tabs" aria-label="Files" ref={list}>{for workspace.tabs().map(tab)}</ul>
            if workspace.layout() != Layout::Synthesized {
                {Icon::Add.button("Add a file".to_owned(), add)}
            }
            if active.is_some() {
                {Icon::Rename.button("Rename this file".to_owned(), rename)}
            }
        </>
    }
}

/// Every tab has the same controls. If selecting a tab moved them, a double click could land on a close button.
fn controls(props: &Props, path: &str, is_active: bool, rename: &Callback<MouseEvent>) -> Html {
    let (name, [closed, opened]) = (props.workspace.name_of(path), [path.to_owned(), path.to_owned()]);
    let on_done = props.on_done.clone();
    let close = props.on_change.reform(move |_| {
        on_done.emit(());
        Change::CloseTab(closed.clone())
    });
    let has_errors = props.problems.iter().any(|problem| {
        problem.severity == Severity::Error && problem.location.as_ref().is_some_and(|at| at.path == name)
    });
    html! {
        <>
            <button
                class={classes!("file-name", has_errors.then_some("has-errors"))}
                title={name.clone()}
                aria-current={is_active.to_string()}
                onclick={props.on_change.reform(move |_| Change::OpenTab(opened.clone()))}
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

fn name_field(props: &Props, path: &str, is_renaming: UseStateSetter<bool>) -> Html {
    let (workspace, own) = (props.workspace.clone(), path.to_owned());
    let new_path = Callback::from(move |name: String| workspace.check_name(&own, &name));
    let (on_change, own, check) = (props.on_change.clone(), path.to_owned(), new_path.clone());
    let on_finish = move |name: Option<String>| {
        is_renaming.set(false);
        if let Some(Ok(to)) = name.map(|name| new_path.emit(name)) {
            on_change.emit(Change::Move(own.clone(), to));
        }
    };
    let check = move |name| check.emit(name).map(drop);
    html! { <NameField name={props.workspace.name_of(path)} {check} {on_finish} on_leave={&props.on_done} /> }
}
