//! Finds the IAM policy documents in which the order of statements cannot show in a plan.
//!
//! The AWS provider compares policies as sets of statements. A document that only ever becomes such a policy can keep
//! its plain statements beside its dynamic ones, whatever order JSON gives them.

use std::collections::{BTreeMap, BTreeSet};

use crate::config::{Address, Config, Declaration, Expr, ExprKind, Mode, Reference};

/// The arguments that the provider compares as policies.
const POLICY_ARGUMENTS: [(&str, &str); 9] = [
    ("aws_iam_group_policy", "policy"),
    ("aws_iam_policy", "policy"),
    ("aws_iam_role", "assume_role_policy"),
    ("aws_iam_role_policy", "policy"),
    ("aws_iam_user_policy", "policy"),
    ("aws_kms_key", "policy"),
    ("aws_s3_bucket_policy", "policy"),
    ("aws_sns_topic_policy", "policy"),
    ("aws_sqs_queue_policy", "policy"),
];

/// Functions that pass whole strings through without looking inside them.
const PASSING_FUNCTIONS: [&str; 7] = ["coalesce", "compact", "concat", "flatten", "one", "tolist", "try"];

pub fn unordered_documents(config: &Config) -> BTreeSet<Address> {
    let mut documents: BTreeSet<Address> = config
        .declarations
        .iter()
        .filter_map(Declaration::address)
        .filter(|address| is_document(address))
        .cloned()
        .collect();
    if documents.is_empty() {
        return documents;
    }
    // The exact text of these addresses matters, and so does that of everything that is passed on to them.
    let mut observed = Vec::new();
    let mut passed_on: BTreeMap<&Address, Vec<Address>> = BTreeMap::new();
    for declaration in &config.declarations {
        let mut passed = BTreeSet::new();
        for attribute in declaration.body.attributes().filter(|attribute| takes_policy(declaration, &attribute.name)) {
            passed_whole(&attribute.value, &mut passed);
        }
        let mut measured = BTreeSet::new();
        declaration.walk(&mut |expr, bound| match (&expr.kind, carrier(expr, bound), declaration.address()) {
            (ExprKind::Call(call), ..) if call.name == "length" => {
                call.arguments.iter().for_each(|list| passed_whole(&list.value, &mut measured))
            }
            _ if measured.contains(&std::ptr::from_ref(expr)) => {}
            (_, Some(Reference::Declared(source, _)), Some(target)) if passed.contains(&std::ptr::from_ref(expr)) => {
                let is_passing = is_document(target) || matches!(target, Address::Local(_));
                passed_on.entry(target).or_default().extend(is_passing.then_some(source));
            }
            (_, Some(Reference::Declared(source, _)), _) => observed.push(source),
            _ => {}
        });
    }
    while let Some(address) = observed.pop() {
        documents.remove(&address);
        observed.extend(passed_on.remove(&address).into_iter().flatten());
    }
    documents
}

/// The reference, if it may lead to a document. Only data sources and local values can be one or pass one on.
fn carrier<'a>(expr: &'a Expr, bound: &[&str]) -> Option<Reference<'a>> {
    match &expr.kind {
        ExprKind::Name(root, _) if root == "data" || root == "local" => expr.reference(bound),
        _ => None,
    }
}

fn is_document(address: &Address) -> bool {
    let Address::Resource(resource) = address else { return false };
    resource.mode == Mode::Data && resource.type_name == "aws_iam_policy_document"
}

fn takes_policy(declaration: &Declaration, argument: &str) -> bool {
    match declaration.address() {
        Some(Address::Local(_)) => true,
        Some(address) if is_document(address) => {
            matches!(argument, "source_policy_documents" | "override_policy_documents")
        }
        Some(Address::Resource(resource)) => {
            resource.mode == Mode::Managed && POLICY_ARGUMENTS.contains(&(&resource.type_name, argument))
        }
        _ => false,
    }
}

/// Collects the references whose values become the expression's, or elements of it.
fn passed_whole(expr: &Expr, found: &mut BTreeSet<*const Expr>) {
    match &expr.kind {
        ExprKind::Name(..) => drop(found.insert(expr)),
        ExprKind::Tuple(elements) => elements.iter().for_each(|element| passed_whole(&element.value, found)),
        ExprKind::Call(call) if PASSING_FUNCTIONS.contains(&call.name.as_str()) => {
            call.arguments.iter().for_each(|argument| passed_whole(&argument.value, found));
        }
        ExprKind::Conditional { then, otherwise, .. } => {
            [then, otherwise].iter().for_each(|branch| passed_whole(branch, found))
        }
        _ => {}
    }
}
