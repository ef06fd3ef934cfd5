//! Green's configuration, from its first apply to its last.

use std::collections::BTreeSet;

use super::draft::Draft;
use super::switches::{self, Position};
use super::{Root, backend, syntax};
use crate::catalog::Role;
use crate::config::{Expr, Kind};
use crate::graph::block_address;
use crate::migrate::Survey;
use crate::migrate::inventory::Instance;
use crate::migrate::stack::source;
use crate::migrate::text::{code, quoted};

/// While both run. Green has what is shared in its state, and changes nothing of it but the switches.
pub fn beside_blue(survey: &Survey<'_>, imports: bool, position: Position) -> Root {
    let mut draft = start(survey);
    let moved = survey.traffic.switches.iter().filter(|switch| switch.kind.is_ok()).map(|switch| switch.resource);
    let moved = BTreeSet::from_iter(moved);
    for at in survey.matching.shared() {
        if !moved.contains(&at) {
            draft.freeze(&survey.matching.green[at].address);
        }
        for (address, blue) in survey.matching.counterparts(at).into_iter().filter(|_| imports) {
            import(&mut draft, &switches::import_address(survey, at, address), blue);
        }
    }
    switches::set(&mut draft, survey, position);
    draft.finish()
}

/// What stays when blue is gone.
pub fn alone(survey: &Survey<'_>) -> Root {
    let (mut draft, matching) = (start(survey), &survey.matching);
    for (at, resource) in matching.shared().map(|at| (at, &matching.green[at])) {
        if resource.role() == Some(Role::Data) {
            protect(&mut draft, &resource.address);
        }
        // Another name would replace it.
        if let Some(name) = resource.setting("name").filter(|_| !matching.has_same_names(at)) {
            let name = name.replace('.', "[0].");
            draft.lifecycle(&resource.address).into_iter().for_each(|it| syntax::extend(it, "ignore_changes", &name));
        }
    }
    switches::set(&mut draft, survey, Position::Green);
    draft.finish()
}

/// Destroys green's own resources, and forgets the shared ones. What its providers read has to stay.
pub fn undone(survey: &Survey<'_>) -> Root {
    let (mut draft, green) = (start(survey), survey.matching.green);
    let staying = green.closure(green.configuring.iter().copied());
    draft.prune(&green.indices().filter(|at| !staying.contains(at)).map(|at| green[at].address.as_str()).collect());
    for at in survey.matching.shared() {
        match staying.contains(&at) {
            true => draft.freeze(&green[at].address),
            false => draft.forget(&switches::import_address(survey, at, green[at].address.clone())),
        }
    }
    draft.finish()
}

pub fn import(draft: &mut Draft<'_>, address: &str, blue: &Instance) {
    let is_secret = blue.info().is_some_and(|info| info.import_id() == "secret");
    let id = blue.import_id().map(|id| quoted(&id)).unwrap_or_else(|| {
        let name =
            draft.ask(&format!("{} id", blue.address), format!("The import ID of {}.", code(&blue.address)), is_secret);
        if is_secret { format!("nonsensitive(var.{name})") } else { format!("var.{name}") }
    });
    draft.add_block(format!("import {{\nto = {address}\nid = {id}\n}}"));
}

pub fn protect(draft: &mut Draft<'_>, address: &str) {
    draft.lifecycle(address).into_iter().for_each(|lifecycle| syntax::set(lifecycle, "prevent_destroy", "true"));
}

fn start<'a>(survey: &Survey<'a>) -> Draft<'a> {
    let (mut draft, matching) = (Draft::new(survey.green), &survey.matching);
    backend::use_green_state(&mut draft, survey.blue, survey.options);
    // Green's own import of something that blue has would give it two owners.
    let of_blue = matching.green.indices().filter(|at| !matching.of_green(*at).blue.is_empty());
    let of_blue = BTreeSet::from_iter(of_blue.map(|at| matching.green[at].address.as_str()));
    let is_blue = |to: &Expr| block_address(&source(to)).or(to.dotted_name()).is_some_and(|it| of_blue.contains(&*it));
    draft.drop_blocks(|block| block.kind == Kind::Import && block.body.value("to").is_some_and(is_blue));
    for rename in &survey.renames {
        let body = draft.body(&matching.green[rename.resource].address);
        body.into_iter().for_each(|body| syntax::set(body, rename.argument, &rename.expression));
    }
    switches::relabel(&mut draft, survey);
    draft
}
