//! Each phase runs in a folder of its own, so each root is told where its state is.

use super::draft::Draft;
use super::syntax;
use crate::config::{Block, Declaration, Item, Kind};
use crate::migrate::Options;
use crate::migrate::inventory::Origin;
use crate::migrate::names::value_at;
use crate::migrate::stack::Stack;
use crate::migrate::text::{code, quoted};
use crate::project;
use crate::source::{Comments, Span, path};

/// From a root's folder.
const STATES: &str = "../../state";

/// What tells two states in one backend apart.
const KEYS: [&str; 6] = ["key", "prefix", "path", "secret_suffix", "schema_name", "workspaces.name"];

/// The path in the workspace of a stack's local state.
pub fn local_state(stack: &Stack, options: &Options) -> Option<String> {
    let block = backend(stack);
    if block.is_some_and(|block| block.labels != ["local"]) {
        return None;
    }
    let setting = |name: &str, default: &'static str| block.and_then(|it| it.body.text(name)).unwrap_or(default);
    let file = match named_workspace(options) {
        Some(name) => format!("{}/{name}/terraform.tfstate", setting("workspace_dir", "terraform.tfstate.d")),
        None => setting("path", "terraform.tfstate").to_owned(),
    };
    path::resolve(if project::is_absolute(&file) { "" } else { &stack.origin }, &file)
}

pub fn use_blue_state(draft: &mut Draft<'_>, blue: &Origin, options: &Options) {
    let (stack, file) = match blue {
        Origin::Configuration(stack, file) => (Some(stack), file),
        Origin::State(file) => (None, file),
        _ => return use_green_state(draft, blue, options),
    };
    if let Some(remote) = stack.and_then(|stack| backend(stack)).filter(|block| block.labels != ["local"]) {
        draft.needs.extend(is_partial(remote).then(|| "Give `init` the other settings of blue's backend.".to_owned()));
        return set_backend(draft, vec![Item::Block(remote.clone())]);
    }
    let on_disk = options.disk_root.as_ref().zip(file.as_ref()).map(|(root, file)| format!("{root}{file}"));
    let place = on_disk.unwrap_or_else(|| {
        let file =
            named_workspace(options).map_or("blue.tfstate".to_owned(), |name| format!("blue/{name}/terraform.tfstate"));
        draft.setup = Some(format!("Move blue's state to {}.", code(&format!("state/{file}"))));
        format!("{STATES}/{file}")
    });
    set_local(draft, &place, options);
}

/// In blue's state, green would replace blue.
pub fn use_green_state(draft: &mut Draft<'_>, blue: &Origin, options: &Options) {
    let own = backend(draft.stack).filter(|block| block.labels != ["local"]);
    let place = |block: &Block| key_of(block).map(|(argument, key)| (argument, key.trim_matches('/').to_owned()));
    let is_apart = |own: &Block| match blue {
        Origin::Configuration(stack, _) => backend(stack)
            .is_none_or(|it| kind_of(it) != kind_of(own) || place(it).is_some_and(|it| Some(it) != place(own))),
        Origin::State(_) => false,
        _ => true,
    };
    if own.is_some_and(|own| key_of(own).is_some() && is_partial(own)) {
        draft.needs.push("Give `init` the other settings of green's backend, but not blue's key.".to_owned());
    }
    match own.and_then(|own| Some((own, key_of(own)?))) {
        Some((own, _)) if is_apart(own) => {}
        Some((own, (argument, key))) => {
            let (stem, ending) = key.strip_suffix(".tfstate").map_or((key, ""), |stem| (stem, ".tfstate"));
            let mut own = own.clone();
            syntax::set(
                &mut own.body,
                argument,
                &quoted(&format!("{}-{}{ending}", stem.trim_end_matches('/'), options.suffix)),
            );
            set_backend(draft, vec![Item::Block(own)]);
        }
        None => {
            let file = named_workspace(options)
                .map_or("green.tfstate".to_owned(), |name| format!("green/{name}/terraform.tfstate"));
            set_local(draft, &format!("{STATES}/{file}"), options);
        }
    }
}

pub fn is_remote(stack: &Stack) -> bool {
    backend(stack).is_some_and(|block| block.labels != ["local"])
}

fn is_partial(backend: &Block) -> bool {
    let place = match backend.labels.first().map(String::as_str) {
        Some("s3" | "gcs" | "oss" | "cos") => Some("bucket"),
        Some("azurerm") => Some("container_name"),
        _ => None,
    };
    key_of(backend).is_none() || place.is_some_and(|place| !backend.body.sets(place))
}

fn named_workspace(options: &Options) -> Option<&str> {
    options.workspace.as_deref().filter(|name| *name != "default")
}

fn backend(stack: &Stack) -> Option<&Block> {
    project::backend(stack.config(0)?)
}

/// A `cloud` block leads to the same workspaces as the backend `remote`.
fn kind_of(backend: &Block) -> &str {
    backend.labels.first().map_or("remote", String::as_str)
}

fn key_of(backend: &Block) -> Option<(&'static str, &str)> {
    KEYS.into_iter().find_map(|argument| Some((argument, value_at(&backend.body, argument)?.as_text()?)))
}

fn set_local(draft: &mut Draft<'_>, file: &str, options: &Options) {
    let setting = match named_workspace(options) {
        Some(_) => format!("workspace_dir = {}", quoted(path::parent(path::parent(file)))),
        None => format!("path = {}", quoted(file)),
    };
    set_backend(draft, syntax::items(&format!("backend \"local\" {{\n{setting}\n}}")));
}

fn set_backend(draft: &mut Draft<'_>, mut items: Vec<Item>) {
    let root = draft.config(0);
    if root.settings().is_none() {
        root.declarations.push(Declaration {
            kind: Kind::Settings,
            body: Default::default(),
            span: Span::default(),
            comments: Comments::default(),
        });
    }
    for settings in root.declarations.iter_mut().filter(|it| it.kind == Kind::Settings) {
        syntax::remove(&mut settings.body, &["backend", "cloud"]);
        items.iter_mut().for_each(|item| item.comments_mut().blank_line_before = !settings.body.items.is_empty());
        settings.body.items.append(&mut items);
    }
}
