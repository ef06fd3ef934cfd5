//! Green's configuration, applied to the very resources that run today.

use super::draft::Draft;
use super::{Root, backend, green};
use crate::catalog::Role;
use crate::graph::{Key, block_address};
use crate::migrate::Survey;
use crate::migrate::inventory::{Instance, Origin, Resource};
use crate::migrate::matching::{Matching, moved};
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
            if !is_moved(survey, resource, blue) {
                green::import(&mut draft, &address, blue);
            } else if !blue.keys.contains(&Key::Unknown) && moved(&blue.address, &own_moves) != address {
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
    for at in matching.blue.indices().filter(|at| has_state && is_forgotten(matching, *at)) {
        draft.forget(&matching.blue[at].address);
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
    matches!(survey.blue, Origin::Configuration(..) | Origin::State(_))
        && (green.is_module() || green.type_name == blue.type_name)
}

/// It is kept without green, or green imports it as another type.
pub fn is_forgotten(matching: &Matching<'_>, blue: usize) -> bool {
    let entry = matching.of_blue(blue);
    let changes_type = entry.green.iter().all(|at| matching.green[*at].type_name != matching.blue[blue].type_name);
    changes_type && (!entry.green.is_empty() || !entry.verdict.retires_blue())
}
