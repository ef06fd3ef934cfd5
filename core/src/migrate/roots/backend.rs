//! Each phase runs in a folder of its own, so each root is given a backend that leads to the right state.

use super::draft::Draft;
use super::syntax::{self, EditResult};
use crate::config::{Block, Body, Item, Kind};
use crate::migrate::backend;
use crate::migrate::options::Options;
use crate::migrate::origin::Origin;
use crate::migrate::stack::ROOT;
use crate::migrate::text::{code, quoted};
use crate::source::path;

/// The folder of the local states, as a path from a root's folder.
const STATES: &str = "../../state";

/// If blue has no state, the root uses green's.
pub fn use_blue_state(draft: &mut Draft<'_>, blue: &Origin, options: &Options) {
    let file = match blue {
        Origin::Configuration { stack, state_file } => match backend::remote(stack) {
            Some(remote) => {
                if backend::is_partial(remote) {
                    draft
                        .needs
                        .push("Blue's backend is partial. Pass its other settings to each `init` command.".to_owned());
                }
                return set_backend(draft, Ok(vec![Item::Block(remote.clone())]));
            }
            None => state_file.clone().or_else(|| backend::local_state(stack, options)),
        },
        Origin::State { state_file } => {
            if backend::remote(draft.stack).is_some() {
                let need = "This phase uses the state file that you gave. If that file is a copy of a remote state, \
                            write blue's backend into the folders of this phase.";
                draft.needs.push(need.to_owned());
            }
            state_file.clone()
        }
        Origin::CloudFormation(_) | Origin::Unmanaged => return use_green_state(draft, blue, options),
    };
    match options.disk_root.as_ref().zip(file) {
        Some((root, file)) => set_local(draft, &format!("{root}{file}"), options),
        None => {
            let file = local_file("blue", options);
            draft.setup = Some(format!("Move blue's state file to {}.", code(&format!("state/{file}"))));
            set_local(draft, &format!("{STATES}/{file}"), options);
        }
    }
}

/// Green keeps the backend that it declares. That must not hold blue's state, or applying green would replace blue.
pub fn use_green_state(draft: &mut Draft<'_>, blue: &Origin, options: &Options) {
    let green = draft.stack;
    let Some(remote) = backend::remote(green) else {
        return set_local(draft, &format!("{STATES}/{}", local_file("green", options)), options);
    };
    let is_partial = backend::is_partial(remote);
    if is_partial {
        let need = "Green's backend is partial. Pass its other settings to each `init` command, and make sure that \
                    they do not lead to blue's state.";
        draft.needs.push(need.to_owned());
    }
    match (blue, backend::key(remote)) {
        (Origin::Configuration { stack, .. }, _) if backend::is_separate(green, stack) => {}
        // A copy has no configuration of its own in which the user could name another state.
        (Origin::Configuration { .. }, Some((argument, key))) if options.copies => {
            set_backend(draft, with_suffix(remote, argument, key, &options.suffix));
        }
        (Origin::Configuration { .. }, Some((argument, _))) if !is_partial => draft.obstacles.push(format!(
            "Green's backend may hold the same state as blue's, but blue-green needs two states. Give green's backend \
             another {}.",
            code(argument)
        )),
        (Origin::State { .. }, _) => {
            draft.needs.push("Make sure that green's backend is not the one that holds blue's state.".to_owned());
        }
        _ => {}
    }
}

/// The path of a side's state inside the folder of the local states.
fn local_file(side: &str, options: &Options) -> String {
    match options.named_workspace() {
        Some(name) => format!("{side}/{name}/terraform.tfstate"),
        None => format!("{side}.tfstate"),
    }
}

fn with_suffix(backend: &Block, argument: &str, key: &str, suffix: &str) -> EditResult<Vec<Item>> {
    let (stem, ending) = key.strip_suffix(".tfstate").map_or((key, ""), |stem| (stem, ".tfstate"));
    let mut backend = backend.clone();
    syntax::set(&mut backend.body, argument, &quoted(&format!("{}-{suffix}{ending}", stem.trim_end_matches('/'))))?;
    Ok(vec![Item::Block(backend)])
}

fn set_local(draft: &mut Draft<'_>, file: &str, options: &Options) {
    let setting = match options.named_workspace() {
        Some(_) => format!("workspace_dir = {}", quoted(path::parent(path::parent(file)))),
        None => format!("path = {}", quoted(file)),
    };
    set_backend(draft, syntax::items(&format!("backend \"local\" {{\n{setting}\n}}")));
}

/// Removes every backend from the root, and adds the new one to its first `terraform` block.
fn set_backend(draft: &mut Draft<'_>, backend: EditResult<Vec<Item>>) {
    let result = backend.map(|mut items| {
        if draft.modules.config(ROOT).settings().is_none() {
            draft.modules.add(ROOT, Kind::Settings, Body::default());
        }
        for settings in draft.modules.config(ROOT).declarations.iter_mut().filter(|block| block.kind == Kind::Settings)
        {
            syntax::remove(&mut settings.body, &["backend", "cloud"]);
            items.iter_mut().for_each(|item| item.comments_mut().blank_line_before = !settings.body.items.is_empty());
            settings.body.items.append(&mut items);
        }
    });
    draft.require("backend", result);
}
