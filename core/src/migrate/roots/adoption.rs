//! Edits that both strategies make as green takes over what runs.

use std::collections::BTreeSet;

use super::draft::Draft;
use super::syntax;
use crate::catalog::Role;
use crate::config::{Expr, Kind};
use crate::migrate::Analysis;
use crate::migrate::effects::Effect;
use crate::migrate::moves::without_keys;
use crate::migrate::pairing::{Pairing, import_id};
use crate::migrate::stack::source;
use crate::migrate::text::{code, quoted};
use crate::migrate::verdicts::Verdict;

/// Whether an instance of green gets its object from blue's state.
pub fn is_carried(Analysis { pairing, blue, .. }: &Analysis<'_>, green: usize) -> bool {
    blue.has_state() && pairing.can_carry(&pairing[green])
}

/// Whether an instance of green exists, but no state has it under green's type.
pub fn is_imported(analysis: &Analysis<'_>, green: usize) -> bool {
    let pair = &analysis.pairing[green];
    pair.blue.or(pair.predecessor).is_some() && !is_carried(analysis, green)
}

pub fn import(draft: &mut Draft<'_>, pairing: &Pairing<'_>, green: usize, address: &str) {
    let (instance, subject) = (&pairing.green[green], pairing.twin(green).unwrap_or(&pairing.green[green]));
    if instance.setting("id") == Some("none") {
        let need = format!(
            "{} exists, and its type cannot be imported. Take it out of green, or keep blue's type.",
            code(address)
        );
        return draft.obstacles.push(need);
    }
    let id = import_id(pairing, green).map(|id| quoted(&id)).unwrap_or_else(|| {
        let description = format!("The ID by which {} imports {}.", code(&instance.type_name), code(&subject.address));
        format!("var.{}", draft.ask(&format!("{} id", subject.address), description))
    });
    draft.add_block(format!("import {{\nto = {address}\nid = {id}\n}}"));
}

/// Green's own import of something that blue has would give it two owners, or two imports.
pub fn drop_imports_of_blue(draft: &mut Draft<'_>, pairing: &Pairing<'_>) {
    let of_blue = pairing.green.indices().filter(|at| pairing[*at].blue.is_some());
    let of_blue = BTreeSet::from_iter(of_blue.map(|at| pairing.green.block_of(at).address.as_str()));
    let is_blue = |to: &Expr| of_blue.contains(without_keys(&source(to)).as_str());
    draft.drop_blocks(|block| block.kind == Kind::Import && block.body.value("to").is_some_and(is_blue));
}

/// Keeps the instances that green takes over from being replaced, in the configuration that the user goes on with.
pub fn guard(
    draft: &mut Draft<'_>,
    analysis: &Analysis<'_>,
    effects: &[Effect],
    is_taken_over: impl Fn(usize) -> bool,
) {
    let (pairing, green) = (&analysis.pairing, analysis.pairing.green);
    let retired = pairing.blue.indices().filter(|at| pairing.of_blue(*at).verdict.retires_blue());
    let shrinking = BTreeSet::from_iter(retired.map(|at| analysis.green.moves.follow_block(&pairing.blue[at].address)));
    for block in &green.blocks {
        let taken = Vec::from_iter(
            block.instances.iter().copied().filter(|at| pairing[*at].blue.is_some() && is_taken_over(*at)),
        );
        let is_data = |at: &usize| green[*at].role() == Some(Role::Data) && pairing[*at].verdict != Verdict::Duplicate;
        if !taken.is_empty()
            && taken.iter().all(is_data)
            && !shrinking.contains(&block.address)
            && !draft.is_called_again(&block.address)
        {
            draft.lifecycle(&block.address).into_iter().for_each(|it| syntax::set(it, "prevent_destroy", "true"));
        }
        let mut ignored = BTreeSet::new();
        for (at, effect) in taken.into_iter().filter_map(|at| Some((at, effects.get(at)?))) {
            ignored.extend(effect.forcing.iter().filter(|_| effect.is_ignored).map(String::as_str));
            // Without blue's configuration, a name that is not known may be another, which would replace it.
            let has_no_configuration = pairing.twin(at).is_some_and(|twin| twin.arguments.is_none());
            ignored.extend(green[at].setting("name").filter(|name| {
                has_no_configuration && effect.arguments.contains(*name) && !effect.forcing.contains(*name)
            }));
        }
        // No `ignore_changes` can name this.
        if ignored.remove("lifecycle.replace_triggered_by") {
            draft.lifecycle(&block.address).into_iter().for_each(|it| syntax::remove(it, &["replace_triggered_by"]));
        }
        draft.ignore(&block.address, ignored);
    }
}
