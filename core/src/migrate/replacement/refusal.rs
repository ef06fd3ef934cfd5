//! The reasons why a replacement stops a phase, and what the user is told about each.

use super::effect::Effect;
use crate::migrate::inventory::Inventory;
use crate::migrate::text::listed;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Refusal {
    /// The resource holds data, or is protected for another reason.
    Protected,
    DropsReplica,
    /// The user chose `keep`. Only the in-place strategy has this refusal.
    Kept,
    /// The same apply would import the resource. Only the in-place strategy has this refusal.
    Imported,
}

impl Refusal {
    /// What is wrong with an instance of green, and what the user can do.
    pub fn explain(self, green: &Inventory, at: usize, effect: &Effect) -> String {
        let arguments = listed(&effect.forcing);
        match self {
            Self::Protected => {
                let causes = listed(effect.causes.iter().map(|cause| &green[*cause].address));
                let cause = match causes.is_empty() {
                    true => format!("Green changes its {arguments}"),
                    false => format!("Its {arguments} changes together with {causes}"),
                };
                let loss = match green[at].may_hold_data() {
                    true => "That deletes its data.",
                    false => "Other systems may depend on it.",
                };
                format!(
                    "{cause}, so Terraform would destroy this resource and create a new one. {loss} Choose a verdict: \
                     `share` keeps the resource and ignores this change, and `duplicate` replaces the resource."
                )
            }
            Self::DropsReplica => "Green removes one of its replicas, which deletes that copy of the data. Undo that \
                                   change, or choose a verdict: `share` keeps the replica, and `duplicate` lets the \
                                   in-place strategy delete it."
                .to_owned(),
            Self::Kept => {
                "You chose to keep blue's resource, but the in-place strategy may replace it. Use blue-green, \
                           or choose another verdict."
                    .to_owned()
            }
            Self::Imported => format!(
                "Green changes its {arguments}, so Terraform would replace the resource as it imports it. Make green \
                 match the running resource, or use blue-green."
            ),
        }
    }
}
