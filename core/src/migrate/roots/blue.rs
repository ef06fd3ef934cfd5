//! Blue's configuration, as it loses its blocks.

use std::collections::BTreeSet;

use super::draft::Draft;
use super::{Root, backend};
use crate::config::Kind;
use crate::migrate::Survey;
use crate::migrate::stack::Stack;
use crate::migrate::verdicts::Verdict;

pub fn unchanged(survey: &Survey<'_>, stack: &Stack) -> Root {
    let mut draft = Draft::new(stack);
    backend::use_blue_state(&mut draft, survey.blue, survey.options);
    draft.finish()
}

/// With only `remaining`. Of the rest, what is shared is forgotten, and all else is destroyed.
pub fn reduced(survey: &Survey<'_>, stack: &Stack, remaining: &BTreeSet<usize>) -> Root {
    let (mut draft, blue) = (Draft::new(stack), survey.matching.blue);
    backend::use_blue_state(&mut draft, survey.blue, survey.options);
    draft.prune(&blue.indices().filter(|at| !remaining.contains(at)).map(|at| blue[at].address.as_str()).collect());
    for at in blue.indices().filter(|at| survey.matching.of_blue(*at).verdict == Verdict::Share) {
        if remaining.contains(&at) { draft.freeze(&blue[at].address) } else { draft.forget(&blue[at].address) }
    }
    draft.finish()
}

/// For a state without its configuration: green's providers, and nothing else.
pub fn without_configuration(survey: &Survey<'_>) -> Root {
    let (mut draft, green) = (Draft::new(survey.green), survey.matching.green);
    backend::use_blue_state(&mut draft, survey.blue, survey.options);
    draft.prune(&green.resources.iter().map(|resource| resource.address.as_str()).collect());
    draft.drop_blocks(|block| block.kind == Kind::Removed);
    draft.finish()
}
