//! Chooses between blue-green and in place, and says why.

use super::Survey;
use super::phases::Fate;
use super::plan::Strategy;
use super::text::listed;
use super::verdicts::Verdict;
use crate::catalog::Role;
use crate::source::counted;

pub fn recommend(
    Survey { matching, traffic, green: stack, blue: origin, .. }: &Survey<'_>,
    fate: &Fate,
) -> (Strategy, Vec<String>) {
    let (blue, green) = (matching.blue, matching.green);
    let is_compute = |at: &usize| matches!(green[*at].role(), Some(Role::Compute | Role::Support));
    let differs = |at: &usize| {
        let mut twins = matching.of_green(*at).blue.iter().map(|twin| blue[*twin].fingerprint);
        twins.len() == 0 || twins.any(|twin| twin.is_some() && twin != green[*at].fingerprint)
    };
    let changed = Vec::from_iter(matching.own().filter(is_compute).filter(differs).map(|at| &green[at].address));
    let copied = Vec::from_iter(
        green.indices().filter(|at| matching.of_green(*at).verdict == Verdict::Copy).map(|at| &green[at].address),
    );
    let is_comparable = blue.resources.iter().any(|resource| resource.fingerprint.is_some());
    let is_copy = matches!(origin, super::Origin::Configuration(blue, _) if blue.files == stack.files);

    let mut reasons = Vec::from_iter((!changed.is_empty()).then(|| {
        format!("Green differs from blue in {}, and can prove itself before it gets traffic.", listed(&changed))
    }));
    let strategy = if !matching.own().any(|at| is_compute(&at)) {
        reasons = vec!["Green has no compute of its own, so there is nothing to run beside blue.".to_owned()];
        Strategy::InPlace
    } else if traffic.switches.is_empty() {
        reasons = vec!["Nothing shared leads traffic to green, so blue-green would gain no way back.".to_owned()];
        Strategy::InPlace
    } else if changed.is_empty() && !is_copy {
        reasons.push(match is_comparable {
            true => "No compute resource differs, so there is nothing for green to prove.".to_owned(),
            false => {
                "Each of green's resources runs already. Choose blue-green if the in-place plan shows a replacement."
                    .to_owned()
            }
        });
        Strategy::InPlace
    } else {
        reasons.extend(is_copy.then(|| "Green is a copy of blue, so only blue-green builds anything anew.".to_owned()));
        reasons.push(match traffic.has_weights() {
            true => "Traffic moves in steps, and one variable takes it back.".to_owned(),
            false => "Traffic moves at once, and blue stays to take it back.".to_owned(),
        });
        Strategy::BlueGreen
    };
    reasons.push(format!(
        "Blue-green builds {}, and retires {}.",
        counted(matching.own().count(), "resource"),
        fate.retired(matching).count()
    ));
    reasons.extend(
        (!copied.is_empty())
            .then(|| format!("It needs a write freeze to copy {}, which in place does not.", listed(&copied))),
    );
    (strategy, reasons)
}
