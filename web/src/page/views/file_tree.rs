//! Every file, in its folders.

use std::collections::{BTreeMap, BTreeSet};

use twinform_core::api::{counted, path};
use web_sys::HtmlElement;
use yew::prelude::*;

use super::icon::Icon;
use super::module_picker::ModulePicker;
use super::name_field::NameField;
use crate::page::changes::Change;
use crate::work::Workspace;

/// With more files than this, only the folders that lead to the source are open at first.
const MOST_UNFOLDED: usize = 60;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub workspace: Workspace,
    pub on_change: Callback<Change>,
}

#[component]
pub fn FileTree(props: &Props) -> Html {
    let Props { workspace, on_change } = props;
    let (is_open, toggled, renamed) = (use_state_eq(|| false), use_state_eq(BTreeSet::new), use_state_eq(|| None));
    let summary = use_node_ref();
    let count = workspace.tree().own().filter(|(_, file)| file.content.is_some()).count();
    let is_shown = *is_open || workspace.active().is_none();
    let toggle = {
        let is_open = is_open.clone();
        move |_| is_open.set(!*is_open)
    };
    let paths = Vec::from_iter(workspace.tree().own().map(|(path, _)| path.as_str()).take_while(|_| is_shown));
    let tree = Tree { props, toggled, renamed, summary: summary.clone(), starts_unfolded: count <= MOST_UNFOLDED };
    html! {
        <div class="drawer file-tree">
            <div class="drawer-bar">
                <button class="quiet-button" ref={&summary} aria-expanded={is_shown.to_string()} onclick={toggle}>
                    {Icon::Expand.view()}
                    {counted(count, "file")}
                </button>
                <ModulePicker tree={workspace.tree().clone()} folder={workspace.folder().to_owned()} {on_change} />
            </div>
            if is_shown {
                <ul aria-label="All files">{tree.entries("", paths)}{tree.attachments()}</ul>
            }
        </div>
    }
}

struct Tree<'a> {
    props: &'a Props,
    /// The folders that the user has opened or closed.
    toggled: UseStateHandle<BTreeSet<String>>,
    renamed: UseStateHandle<Option<String>>,
    /// Takes the keyboard's focus from a control that goes away.
    summary: NodeRef,
    starts_unfolded: bool,
}

impl Tree<'_> {
    /// Folders come first. `paths` are those below `folder`.
    fn entries(&self, folder: &str, paths: Vec<&str>) -> Html {
        let mut entries: BTreeMap<(bool, &str), Vec<&str>> = BTreeMap::new();
        for rest in paths {
            match rest.split_once('/') {
                Some((name, rest)) => entries.entry((false, name)).or_default().push(rest),
                None => drop(entries.insert((true, rest), Vec::new())),
            }
        }
        let entry = |((is_file, name), inside): ((bool, &str), _)| {
            let path = path::join(folder, name);
            html! { <li key={name}>{if is_file { self.file(&path) } else { self.folder(&path, inside) }}</li> }
        };
        entries.into_iter().map(entry).collect()
    }

    fn file(&self, path: &str) -> Html {
        let (workspace, opened) = (&self.props.workspace, path.to_owned());
        let is_active = workspace.active().is_some_and(|(active, _)| active == path);
        let onclick = self.props.on_change.reform(move |_| Change::OpenTab(opened.clone()));
        let name = html! { <button class="entry" aria-current={is_active.to_string()} {onclick}>{path::file_name(path)}</button> };
        self.row(path, name, self.missing_mark(path))
    }

    fn missing_mark(&self, path: &str) -> Html {
        let is_missing = self.props.workspace.tree().get(path).is_some_and(|file| file.content.is_none());
        html! { if is_missing { <span class="note">{"not saved"}</span> } }
    }

    /// The rows of the attachments and of the copy of blue.
    fn attachments(&self) -> Html {
        let workspace = &self.props.workspace;
        let files = workspace.attachments().into_iter();
        let files = files.map(|(slot, path)| (format!("{}: {}", slot.title(), path::file_name(&path)), path));
        let row = |(title, path): (String, String)| {
            let missing_mark = self.missing_mark(&path);
            let delete = self.props.on_change.reform(move |_| Change::Delete(vec![path.clone()]));
            html! { <li class="row"><span class="entry">{&title}</span>{missing_mark}{Icon::Trash.button(format!("Delete {title}"), delete)}</li> }
        };
        files.chain(workspace.blue_copies().map(|top| ("The copy of blue".to_owned(), top))).map(row).collect()
    }

    fn folder(&self, path: &str, inside: Vec<&str>) -> Html {
        let starts_open = self.starts_unfolded || path::below(self.props.workspace.folder(), path).is_some();
        let is_open = starts_open != self.toggled.contains(path);
        let (toggled, own) = (self.toggled.clone(), BTreeSet::from([path.to_owned()]));
        let toggle = move |_| toggled.set(&*toggled ^ &own);
        let name = html! {
            <button class="entry folder" aria-expanded={is_open.to_string()} onclick={toggle}>
                {Icon::Expand.view()}{path::file_name(path)}
            </button>
        };
        let folder = path.to_owned();
        let add = self.props.on_change.reform(move |_| Change::AddFile(folder.clone()));
        html! {
            <>
                {self.row(path, name, Icon::Add.button(format!("Add a file to {path}"), add))}
                if is_open {
                    <ul>{self.entries(path, inside)}</ul>
                }
            </>
        }
    }

    fn row(&self, path: &str, name: Html, extra: Html) -> Html {
        let (summary, own) = (self.summary.clone(), path.to_owned());
        let leave = Callback::from(move |()| drop(summary.cast::<HtmlElement>().map(|summary| summary.focus())));
        if self.renamed.as_deref() == Some(path) {
            return html! { <div class="row">{self.name_field(path, leave)}</div> };
        }
        let (renamed, chosen) = (self.renamed.setter(), own.clone());
        let rename = Callback::from(move |_| renamed.set(Some(chosen.clone())));
        let delete = self.props.on_change.reform(move |_| {
            leave.emit(());
            Change::Delete(vec![own.clone()])
        });
        html! {
            <div class="row">
                {name}
                {extra}
                {Icon::Rename.button(format!("Rename or move {path}"), rename)}
                {Icon::Trash.button(format!("Delete {path}"), delete)}
            </div>
        }
    }

    /// The field holds the whole path, so it can also move a file.
    fn name_field(&self, path: &str, on_leave: Callback<()>) -> Html {
        let (workspace, from) = (self.props.workspace.clone(), path.to_owned());
        let check = move |to: String| workspace.check_move(&from, &to);
        let (on_change, renamed, from) = (self.props.on_change.clone(), self.renamed.setter(), path.to_owned());
        let on_finish = move |to: Option<String>| {
            renamed.set(None);
            to.into_iter().for_each(|to| on_change.emit(Change::Move(from.clone(), to)));
        };
        html! { <NameField name={path.to_owned()} {check} {on_finish} {on_leave} /> }
    }
}
