//! Checks the template against the stack's listing.

use super::json::type_of;
use super::listing::Listing;
use super::template::Template;
use crate::migrate::plan::{Risk, RiskCode};
use crate::migrate::text::{code, sentence_about, shell};

/// The statuses of a resource on which no operation is running, and none has failed.
const STABLE: [&str; 6] = [
    "CREATE_COMPLETE",
    "UPDATE_COMPLETE",
    "UPDATE_ROLLBACK_COMPLETE",
    "IMPORT_COMPLETE",
    "IMPORT_ROLLBACK_COMPLETE",
    "EXPORT_ROLLBACK_COMPLETE",
];

/// Each of these risks stops every phase.
pub fn listing_risks(template: &Template) -> Vec<Risk> {
    let risk = |risk_code, text: String| Risk::general(risk_code, text).stopping_all();
    let Some(listing) = &template.listing else {
        let command = code("aws cloudformation describe-stack-resources --stack-name NAME --output json");
        let text = format!(
            "Twinform does not know which resources the stack has. Give the output of {command} as blue's state."
        );
        return vec![risk(RiskCode::StackListingMissing, text)];
    };
    let mut risks = Vec::new();
    if !listing.is_complete {
        let command = code(&complete_listing_command(listing));
        let text = format!(
            "The list of the stack's resources may be incomplete. Give the output of {command} as blue's state."
        );
        risks.push(risk(RiskCode::StackListingIncomplete, text));
    }
    let command = code("aws cloudformation get-template --template-stage Processed --query TemplateBody");
    for difference in differences(template, listing) {
        risks.push(risk(
            RiskCode::StackTemplateDiffers,
            format!("{difference} Give the deployed template, which {command} prints."),
        ));
    }
    let busy = listing
        .resources
        .iter()
        .filter(|(_, resource)| resource.status.as_deref().is_some_and(|status| !STABLE.contains(&status)));
    let text = sentence_about(busy.map(|(logical_id, _)| logical_id), |names| {
        format!(
            "The last operation on {names} has failed or has not finished. Fix it or wait for it, and then list the \
             stack's resources again."
        )
    });
    risks.extend(text.map(|text| risk(RiskCode::StackResourceBusy, text)));
    risks
}

fn differences(template: &Template, listing: &Listing) -> Vec<String> {
    let undeclared = listing.resources.keys().filter(|logical_id| template.resource(logical_id).is_none());
    let unlisted = template.existing().map(|(logical_id, _)| logical_id);
    let unlisted = unlisted.filter(|logical_id| listing.is_complete && !listing.resources.contains_key(*logical_id));
    let retyped = template.declared().filter_map(|(logical_id, body)| {
        let deployed = listing.resources.get(logical_id)?.cloudformation_type.as_deref()?;
        (deployed != type_of(body)).then_some(logical_id)
    });
    let sentences = [
        sentence_about(undeclared, |names| format!("The stack has {names}, but the template does not.")),
        sentence_about(unlisted, |names| format!("The template has {names}, but the stack does not.")),
        sentence_about(retyped, |names| format!("The template and the stack have different types for {names}.")),
    ];
    sentences.into_iter().flatten().collect()
}

/// The query adds the stack's ID, which `list-stack-resources` leaves out.
fn complete_listing_command(listing: &Listing) -> String {
    let stack = listing.stack_id.as_deref().unwrap_or("STACK_ARN");
    format!(
        "aws cloudformation list-stack-resources --stack-name {} --region {} --output json --query {}",
        shell(stack),
        shell(listing.region().unwrap_or("REGION")),
        shell(&format!("{{StackId: '{stack}', StackResourceSummaries: StackResourceSummaries}}"))
    )
}
