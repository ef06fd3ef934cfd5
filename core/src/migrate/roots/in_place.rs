//! Green's configuration, applied to the very resources that run today.

use std::collections::BTreeSet;

use super::draft::Draft;
use super::{Root, backend, green};
use crate::catalog::Role;
use crate::graph::{Key, block_address};
use crate::migrate::Survey;
use crate::migrate::inventory::{Instance, Origin, Resource};
use crate::migrate::matching::Matching;
use crate::migrate::text::code;

/// It goes on in blue's state if there is one, and otherwise imports into its own.
pub fn root(survey: &Survey<'_>) -> Root {
    let (mut draft, matching) = (Draft::new(survey.green), &survey.matching);
    backend::use_blue_state(&mut draft, survey.blue, survey.options);
    let is_still_declared =
        |address: &str| block_address(address).is_some_and(|it| survey.green.declaration(&it).is_some());
    for at in matching.green.indices() {
        let resource = &matching.green[at];
        if resource.role() == Some(Role::Data) && !matching.of_green(at).blue.is_empty() {
            green::protect(&mut draft, &resource.address);
        }
        for (address, blue) in matching.counterparts(at) {
            // Terraform refuses two moves from one address, so this one goes on where green's own end.
            let from = survey.green.moves.follow(&blue.address);
            if !is_moved(survey, resource, blue) {
                green::import(&mut draft, &address, blue);
            } else if !blue.keys.contains(&Key::Unknown) && from != address {
                if block_address(&from).as_ref() != Some(&resource.address) && is_still_declared(&from) {
                    draft
                        .needs
                        .push(format!("Rename {} in green: blue has another resource at that address.", code(&from)));
                }
                draft.add_block(format!("moved {{\nfrom = {from}\nto = {address}\n}}"));
            }
        }
    }
    for at in matching.blue.indices().filter(|at| survey.blue.has_state() && is_forgotten(matching, *at)) {
        // Terraform moves first, and would destroy what is no longer at the address to be forgotten.
        let (resource, moves) = (&matching.blue[at], &survey.green.moves);
        let instances = resource.instances.iter().filter(|_| !resource.is_module()).map(|it| &it.address);
        let addresses = instances.chain(resource.is_module().then_some(&resource.address));
        BTreeSet::from_iter(addresses.map(|it| moves.follow_block(it))).iter().for_each(|block| draft.forget(block));
    }
    if matches!(survey.blue, Origin::State(_)) && backend::is_remote(survey.green) {
        draft.needs.push(
            "This uses the state file that was given. If that is a copy, write blue's backend into the `green` folder."
                .to_owned(),
        );
    }
    draft.finish()
}

/// Otherwise it is imported. Not every provider can move a resource to another name of its type.
pub fn is_moved(survey: &Survey<'_>, green: &Resource, blue: &Instance) -> bool {
    survey.blue.has_state() && (green.is_module() || green.type_name == blue.type_name)
}

/// It is kept without green, or green imports it as another type.
pub fn is_forgotten(matching: &Matching<'_>, blue: usize) -> bool {
    let entry = matching.of_blue(blue);
    let changes_type = entry.green.iter().all(|at| matching.green[*at].type_name != matching.blue[blue].type_name);
    changes_type && (!entry.green.is_empty() || !entry.verdict.retires_blue())
}
