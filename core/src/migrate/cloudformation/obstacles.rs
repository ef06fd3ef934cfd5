//! Holds the template against the stack's listing.

use super::listing::Listing;
use super::{Template, type_of};
use crate::migrate::text::{code, listed, shell};

const AT_REST: [&str; 6] = [
    "CREATE_COMPLETE",
    "UPDATE_COMPLETE",
    "UPDATE_ROLLBACK_COMPLETE",
    "IMPORT_COMPLETE",
    "IMPORT_ROLLBACK_COMPLETE",
    "EXPORT_ROLLBACK_COMPLETE",
];

impl Template {
    /// Sentences that stop every phase.
    pub fn obstacles(&self) -> Vec<String> {
        let Some(listing) = &self.listing else {
            return vec![format!(
                "What the stack holds is not known. Give the output of {} as blue's state.",
                code("aws cloudformation describe-stack-resources --stack-name NAME --output json")
            )];
        };
        let mut obstacles = Vec::from_iter((!listing.is_whole).then(|| cut_short(listing)));
        let differences = self.differences(listing);
        let remedy = code("aws cloudformation get-template --template-stage Processed --query TemplateBody");
        obstacles.extend(differences.iter().map(|it| format!("{it} Give the template that runs, from {remedy}.")));
        let busy = listing.resources.iter().filter_map(|(logical_id, resource)| {
            resource.status.as_deref().filter(|status| !AT_REST.contains(status)).map(|_| logical_id)
        });
        obstacles.extend(sentence(busy, |names| {
            format!("The last operation on {names} has failed or is not finished. Settle it, and list the stack again.")
        }));
        obstacles
    }

    fn differences(&self, listing: &Listing) -> Vec<String> {
        let undeclared = listing.resources.keys().filter(|logical_id| self.resource(logical_id).is_none());
        let unlisted = self.existing().map(|(logical_id, _)| logical_id);
        let unlisted = unlisted.filter(|logical_id| listing.is_whole && !listing.resources.contains_key(*logical_id));
        let retyped = self.declared().filter_map(|(logical_id, body)| {
            let running = listing.resources.get(logical_id)?.cloudformation_type.as_deref()?;
            (running != type_of(body)).then_some(logical_id)
        });
        let sentences = [
            sentence(undeclared, |names| format!("The stack has {names}, which the template lacks.")),
            sentence(unlisted, |names| format!("The template has {names}, which the stack lacks.")),
            sentence(retyped, |names| format!("The template and the stack differ in the type of {names}.")),
        ];
        sentences.into_iter().flatten().collect()
    }
}

/// The query adds the stack's ID, which `list-stack-resources` leaves out.
fn cut_short(listing: &Listing) -> String {
    let stack = listing.stack_id.as_deref().unwrap_or("STACK_ARN");
    let region = listing.region().unwrap_or("REGION");
    let command = format!(
        "aws cloudformation list-stack-resources --stack-name {} --region {} --output json --query {}",
        shell(stack),
        shell(region),
        shell(&format!("{{StackId: '{stack}', StackResourceSummaries: StackResourceSummaries}}"))
    );
    format!("The listing of the stack may be cut short. Give the output of {} as blue's state.", code(&command))
}

/// `None` if there are no names.
pub fn sentence<T: AsRef<str>>(names: impl Iterator<Item = T>, wording: impl Fn(String) -> String) -> Option<String> {
    Some(listed(names)).filter(|names| !names.is_empty()).map(wording)
}
