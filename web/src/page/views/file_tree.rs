//! Every file, in its folders.

use std::collections::{BTreeMap, BTreeSet};

use twinform_core::source::path;
use web_sys::HtmlElement;
use yew::prelude::*;

use super::icon::Icon;
use super::module_picker::ModulePicker;
use super::name_field::NameField;
use crate::page::files::{FileChange, Files};

/// With more files, only the folders on the way to the source's start open.
const MOST_UNFOLDED: usize = 60;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub files: Files,
    pub on_change: Callback<FileChange>,
    /// With a path in the workspace.
    pub on_open: Callback<String>,
    pub on_delete: Callback<String>,
}

#[component]
pub fn FileTree(props: &Props) -> Html {
    let Props { files, on_change, .. } = props;
    let (is_open, toggled, renamed) = (use_state_eq(|| false), use_state_eq(BTreeSet::new), use_state_eq(|| None));
    let summary = use_node_ref();
    let count = files.iter().count() + files.others().paths().len();
    let toggle = {
        let is_open = is_open.clone();
        move |_| is_open.set(!*is_open)
    };
    let paths = Vec::from_iter(is_open.then(|| files.paths()).into_iter().flatten());
    let tree = Tree { props, toggled, renamed, summary: summary.clone(), starts_unfolded: count <= MOST_UNFOLDED };
    html! {
        <div class="drawer file-tree">
            <div class="drawer-bar">
                <button class="quiet-button" ref={&summary} aria-expanded={is_open.to_string()} onclick={toggle}>
                    {Icon::Expand.view()}
                    {format!("{count} {}", if count == 1 { "file" } else { "files" })}
                </button>
                <ModulePicker files={files.clone()} {on_change} />
            </div>
            if *is_open {
                <ul aria-label="All files">{tree.entries("", paths.iter().map(String::as_str).collect())}</ul>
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
        let (files, opened) = (&self.props.files, place.to_owned());
        let is_active = files.active().and_then(|file| files.path_of(file)).is_some_and(|active| active == place);
        let onclick = self.props.on_open.reform(move |_| opened.clone());
        let name = html! { <button class="entry" aria-current={is_active.to_string()} {onclick}>{path::file_name(place)}</button> };
        self.row(place, name, Html::default())
    }

    fn folder(&self, place: &str, inside: Vec<&str>) -> Html {
        let starts_open = self.starts_unfolded || path::below(self.props.files.folder(), place).is_some();
        let is_open = starts_open != self.toggled.contains(place);
        let (toggled, own) = (self.toggled.clone(), BTreeSet::from([place.to_owned()]));
        let toggle = move |_| toggled.set(&*toggled ^ &own);
        let name = html! {
            <button class="entry folder" aria-expanded={is_open.to_string()} onclick={toggle}>
                {Icon::Expand.view()}{path::file_name(place)}
            </button>
        };
        let folder = place.to_owned();
        let add = self.props.on_change.reform(move |_| FileChange::AddIn(folder.clone()));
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
        let delete = self.props.on_delete.reform(move |_| {
            leave.emit(());
            own.clone()
        });
        html! {
            <div class="row">
                {name}
                {extra}
                {Icon::Rename.button(format!("Rename or move {place}"), rename)}
                {Icon::Close.button(format!("Delete {place}"), delete)}
            </div>
        }
    }

    /// It holds the whole path, so it can move a file too.
    fn name_field(&self, place: &str, on_leave: Callback<()>) -> Html {
        let (files, from) = (self.props.files.clone(), place.to_owned());
        let check = move |to: String| files.check_move(&from, &to);
        let (on_change, renamed, from) = (self.props.on_change.clone(), self.renamed.setter(), place.to_owned());
        let on_finish = move |to: Option<String>| {
            renamed.set(None);
            to.into_iter().for_each(|to| on_change.emit(FileChange::Move(from.clone(), to)));
        };
        html! { <NameField name={place.to_owned()} {check} {on_finish} {on_leave} /> }
    }
}
