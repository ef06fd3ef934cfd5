//! Guesses from their names whether a CloudFormation type and a Terraform type may describe the same resource.

use super::table::ROWS;

/// Providers whose resources exist only in Terraform's state or on the user's machine.
const LOCAL_PROVIDERS: [&str; 7] = ["archive", "local", "null", "random", "terraform", "time", "tls"];

/// For each service, the first words of its Terraform types that follow neither from its name nor from the table.
const OTHER_PREFIXES: [(&str, &[&str]); 11] = [
    ("aps", &["prometheus"]),
    ("cassandra", &["keyspaces"]),
    ("directconnect", &["dx"]),
    ("ec2", &["ami", "customer", "default", "main", "placement", "spot", "verifiedaccess"]),
    ("elasticloadbalancing", &["alb", "app", "load", "proxy"]),
    ("elasticsearch", &["opensearch"]),
    ("eventschemas", &["schemas"]),
    ("kafkaconnect", &["mskconnect"]),
    ("opensearchservice", &["elasticsearch"]),
    ("rds", &["docdb", "neptune"]),
    ("sso", &["identitystore"]),
];

/// Whether a CloudFormation type that is not in the table may correspond to this Terraform type. In doubt, the answer
/// is yes.
pub fn may_be_same_type(cloudformation_type: &str, type_name: &str) -> bool {
    let (provider, name) = type_name.split_once('_').unwrap_or((type_name, ""));
    let (service, kind) = match Vec::from_iter(cloudformation_type.split("::"))[..] {
        _ if LOCAL_PROVIDERS.contains(&provider) => return false,
        ["AWS", "CDK", "Metadata"] | ["AWS", "CloudFormation", "WaitCondition" | "WaitConditionHandle"] => {
            return false;
        }
        ["AWS", service, kind] if service != "CloudFormation" => (plain_service(service), kind),
        // A nested stack, a custom resource or a third party's type may have made anything.
        _ => return true,
    };
    if !matches!(provider, "aws" | "awscc") {
        return false;
    }
    let first_word = |name: &str| plain_service(name.split_once('_').map_or(name, |(first, _)| first));
    let (prefix, joined, kind_words) = (first_word(name), name.replace('_', ""), words(kind));
    let is_of_service = |own_type: &str| own_type.split("::").nth(1).is_some_and(|own| plain_service(own) == service);
    let rows = ROWS.iter().filter(|row| is_of_service(row.cloudformation_type));
    let mut known_prefixes = rows.filter_map(|row| row.type_name?.strip_prefix("aws_")).map(first_word);
    let is_same_service = joined.starts_with(&service)
        || (prefix.len() > 1 && (service.starts_with(&prefix) || service.ends_with(&prefix)))
        || known_prefixes.any(|known| known == prefix)
        || OTHER_PREFIXES.iter().any(|(own, prefixes)| *own == service && prefixes.contains(&prefix.as_str()));
    // A Terraform type in the table is known to correspond to another type. So it counts only if both the service and a
    // word match.
    match ROWS.iter().any(|row| row.type_name == Some(type_name)) {
        true => is_same_service && kind_words.iter().any(|word| joined.contains(word.as_str())),
        false => is_same_service || (kind_words.len() > 1 && joined.contains(&kind_words.concat())),
    }
}

/// The name of a service in lower case and without a version, so that `WAFv2` and `waf` are equal.
fn plain_service(service: &str) -> String {
    let service = service.to_lowercase();
    service.strip_suffix("v2").unwrap_or(&service).to_owned()
}

/// `VPCEndpointService` gives `vpc`, `endpoint` and `service`.
fn words(name: &str) -> Vec<String> {
    let characters = Vec::from_iter(name.chars());
    let mut words = Vec::<String>::new();
    for (position, character) in characters.iter().enumerate() {
        let is_lower = |at: Option<usize>| at.and_then(|at| characters.get(at)).is_some_and(|it| it.is_lowercase());
        let starts_word =
            character.is_uppercase() && (is_lower(position.checked_sub(1)) || is_lower(Some(position + 1)));
        match words.last_mut().filter(|_| !starts_word) {
            Some(word) => word.extend(character.to_lowercase()),
            None => words.push(character.to_lowercase().collect()),
        }
    }
    words
}
