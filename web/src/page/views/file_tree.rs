//! Every file, in its folders.

use std::collections::{BTreeMap, BTreeSet};

use twinform_core::api::{counted, path};
use web_sys::HtmlElement;
use yew::prelude::*;

use super::icon::Icon;
use super::module_picker::ModulePicker;
use super::name_field::NameField;
use crate::page::editing::Change;
use crate::protocol::Slot;
use crate::work::Workspace;

/// With more files, only the folders on the way to the source's start open.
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
    let paths = Vec::from_iter(workspace.tree().own().map(|(place, _)| place.as_str()).take_while(|_| is_shown));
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
    /// The folders that are not as they started.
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
            let place = path::join(folder, name);
            html! { <li key={name}>{if is_file { self.file(&place) } else { self.folder(&place, inside) }}</li> }
        };
        entries.into_iter().map(entry).collect()
    }

    fn file(&self, place: &str) -> Html {
        let (workspace, opened) = (&self.props.workspace, place.to_owned());
        let is_active = workspace.active().is_some_and(|(active, _)| active == place);
        let onclick = self.props.on_change.reform(move |_| Change::OpenTab(opened.clone()));
        let name = html! { <button class="entry" aria-current={is_active.to_string()} {onclick}>{path::file_name(place)}</button> };
        self.row(place, name, self.absence(place))
    }

    fn absence(&self, place: &str) -> Html {
        let is_missing = self.props.workspace.tree().get(place).is_some_and(|file| file.content.is_none());
        html! { if is_missing { <span class="note">{"not saved"}</span> } }
    }

    /// With the copy of blue.
    fn attachments(&self) -> Html {
        let workspace = &self.props.workspace;
        let files = Slot::ALL.into_iter().filter_map(|slot| Some((slot, workspace.attached(slot)?.0)));
        let files = files.map(|(slot, place)| (format!("{}: {}", slot.title(), path::file_name(place)), place.clone()));
        let row = |(title, place): (String, String)| {
            let absence = self.absence(&place);
            let delete = self.props.on_change.reform(move |_| Change::Delete(vec![place.clone()]));
            html! { <li class="row"><span class="entry">{&title}</span>{absence}{Icon::Trash.button(format!("Delete {title}"), delete)}</li> }
        };
        files.chain(workspace.blue_copies().map(|top| ("The copy of blue".to_owned(), top))).map(row).collect()
    }

    fn folder(&self, place: &str, inside: Vec<&str>) -> Html {
        let starts_open = self.starts_unfolded || path::below(self.props.workspace.folder(), place).is_some();
        let is_open = starts_open != self.toggled.contains(place);
        let (toggled, own) = (self.toggled.clone(), BTreeSet::from([place.to_owned()]));
        let toggle = move |_| toggled.set(&*toggled ^ &own);
        let name = html! {
            <button class="entry folder" aria-expanded={is_open.to_string()} onclick={toggle}>
                {Icon::Expand.view()}{path::file_name(place)}
            </button>
        };
        let folder = place.to_owned();
        let add = self.props.on_change.reform(move |_| Change::AddFile(folder.clone()));
        html! {
            <>
                {self.row(place, name, Icon::Add.button(format!("Add a file to {place}"), add))}
                if is_open {
                    <ul>{self.entries(place, inside)}</ul>
                }
            </>
        }
    }

    fn row(&self, place: &str, name: Html, extra: Html) -> Html {
        let (summary, own) = (self.summary.clone(), place.to_owned());
        let leave = Callback::from(move |()| drop(summary.cast::<HtmlElement>().map(|summary| summary.focus())));
        if self.renamed.as_deref() == Some(place) {
            return html! { <div class="row">{self.name_field(place, leave)}</div> };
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
                {Icon::Rename.button(format!("Rename or move {place}"), rename)}
                {Icon::Trash.button(format!("Delete {place}"), delete)}
            </div>
        }
    }

    /// It holds the whole path, so it can move a file too.
    fn name_field(&self, place: &str, on_leave: Callback<()>) -> Html {
        let (workspace, from) = (self.props.workspace.clone(), place.to_owned());
        let check = move |to: String| workspace.check_move(&from, &to);
        let (on_change, renamed, from) = (self.props.on_change.clone(), self.renamed.setter(), place.to_owned());
        let on_finish = move |to: Option<String>| {
            renamed.set(None);
            to.into_iter().for_each(|to| on_change.emit(Change::Move(from.clone(), to)));
        };
        html! { <NameField name={place.to_owned()} {check} {on_finish} {on_leave} /> }
    }
}
