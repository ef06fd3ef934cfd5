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

/// The settings that name a state inside a backend.
const KEYS: [&str; 7] = ["key", "prefix", "path", "secret_suffix", "schema_name", "workspaces.name", "address"];

/// The settings that name the place which holds the states.
const STORES: [&str; 5] = ["bucket", "container_name", "storage_account_name", "organization", "namespace"];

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
    if stack.is_none() && is_remote(draft.stack) {
        draft.needs.push("This uses the state file that was given. If that is a copy, write blue's backend into this phase's folders.".to_owned());
    }
    let file = file.clone().or_else(|| local_state(stack?, options));
    let on_disk = options.disk_root.as_ref().zip(file).map(|(root, file)| format!("{root}{file}"));
    let place = on_disk.unwrap_or_else(|| {
        let file =
            named_workspace(options).map_or("blue.tfstate".to_owned(), |name| format!("blue/{name}/terraform.tfstate"));
        draft.setup = Some(format!("Move blue's state to {}.", code(&format!("state/{file}"))));
        format!("{STATES}/{file}")
    });
    set_local(draft, &place, options);
}

/// Green keeps the backend that it declares. In blue's state, it would replace blue.
pub fn use_green_state(draft: &mut Draft<'_>, blue: &Origin, options: &Options) {
    let Some(own) = backend(draft.stack).filter(|block| block.labels != ["local"]) else {
        let file = named_workspace(options)
            .map_or("green.tfstate".to_owned(), |name| format!("green/{name}/terraform.tfstate"));
        return set_local(draft, &format!("{STATES}/{file}"), options);
    };
    if is_partial(own) {
        draft
            .needs
            .push("Give `init` the other settings of green's backend. They must not lead to blue's state.".to_owned());
    }
    match (blue, key_of(own)) {
        (Origin::Configuration(..), _) if has_backend_of_its_own(draft.stack, blue) => {}
        // A copy has no configuration of its own in which the user could name another state.
        (Origin::Configuration(..), Some((argument, key))) if options.copies => {
            let (stem, ending) = key.strip_suffix(".tfstate").map_or((key, ""), |stem| (stem, ".tfstate"));
            let mut own = own.clone();
            syntax::set(
                &mut own.body,
                argument,
                &quoted(&format!("{}-{}{ending}", stem.trim_end_matches('/'), options.suffix)),
            );
            set_backend(draft, vec![Item::Block(own)]);
        }
        (Origin::Configuration(..), Some((argument, _))) if !is_partial(own) => draft.obstacles.push(format!(
            "Green's backend cannot be told from blue's, and blue-green needs two states. Give it another {}.",
            code(argument)
        )),
        (Origin::State(_), _) => {
            draft.needs.push("Make sure that green's backend is not the one that holds blue's state.".to_owned())
        }
        _ => {}
    }
}

/// Whether green declares a remote backend that is known not to be that of blue's configuration.
pub fn has_backend_of_its_own(green: &Stack, blue: &Origin) -> bool {
    let (Some(own), Origin::Configuration(blue, _)) = (backend(green).filter(|_| is_remote(green)), blue) else {
        return false;
    };
    let setting =
        |block: &Block, name: &str| Some(value_at(&block.body, name)?.as_text()?.trim_matches('/').to_owned());
    let differs =
        |other: &Block, name: &&str| setting(own, name).zip(setting(other, name)).is_some_and(|(a, b)| a != b);
    backend(blue).is_none_or(|other| {
        kind_of(other) != kind_of(own) || KEYS.iter().chain(&STORES).any(|name| differs(other, name))
    })
}

fn is_remote(stack: &Stack) -> bool {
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
