//! Green's configuration, applied to the very resources that run today.

use super::draft::Draft;
use super::{Root, backend, green};
use crate::catalog::Role;
use crate::graph::block_address;
use crate::migrate::Survey;
use crate::migrate::inventory::Origin;
use crate::migrate::matching::moved;
use crate::migrate::text::code;

/// It goes on in blue's state if there is one, and otherwise imports into its own.
pub fn root(survey: &Survey<'_>) -> Root {
    let (mut draft, matching) = (Draft::new(survey.green), &survey.matching);
    let has_state = matches!(survey.blue, Origin::Configuration(..) | Origin::State(_));
    backend::use_blue_state(&mut draft, survey.blue, survey.options);
    let own_moves = survey.green.moves();
    let is_still_declared =
        |address: &str| block_address(address).is_some_and(|it| survey.green.declaration(&it).is_some());
    for at in matching.green.indices() {
        let resource = &matching.green[at];
        if resource.role() == Some(Role::Data) && !matching.of_green(at).blue.is_empty() {
            green::protect(&mut draft, &resource.address);
        }
        for (address, blue) in matching.counterparts(at) {
            let is_same_block = block_address(&blue.address).as_ref() == Some(&resource.address);
            if !has_state {
                green::import(&mut draft, &address, blue);
            } else if moved(&blue.address, &own_moves) != address {
                if !is_same_block && is_still_declared(&blue.address) {
                    draft.needs.push(format!(
                        "Rename {} in green: blue has another resource at that address.",
                        code(&blue.address)
                    ));
                }
                draft.add_block(format!("moved {{\nfrom = {}\nto = {address}\n}}", blue.address));
            }
        }
    }
    for entry in
        matching.entries.iter().filter(|entry| has_state && entry.green.is_empty() && !entry.verdict.retires_blue())
    {
        entry.blue.iter().for_each(|at| draft.forget(&matching.blue[*at].address));
    }
    draft.finish()
}
