//! The commands that check, update and delete the stack. Each runs in a subshell, so that its variables do not leak.

use std::collections::BTreeSet;

use serde_json::{Value as Json, json};

use super::edit::{MAX_INLINE_BYTES, edited};
use super::json::members;
use super::template::{RETAINING, Template};
use crate::migrate::text::{code, shell};
use crate::source::path;

/// A shell pattern for the statuses in which a stack can be updated.
const STABLE: &str =
    "CREATE_COMPLETE|UPDATE_COMPLETE|UPDATE_ROLLBACK_COMPLETE|IMPORT_COMPLETE|IMPORT_ROLLBACK_COMPLETE";

/// The placeholder for a resource that has no physical ID.
const NO_ID: &str = "-";

#[derive(Debug, Default, Clone, PartialEq)]
pub struct StackCommand {
    /// The name and the text of each file that the script reads.
    pub files: Vec<(String, String)>,
    pub script: String,
    /// What the user must do before the script can run.
    pub needs: Vec<String>,
}

/// Collects the commands of one script.
struct Script<'a> {
    template: &'a Template,
    /// The region, quoted as one shell word.
    region: String,
    flags: &'a str,
    commands: Vec<String>,
    needs: Vec<String>,
}

/// The script fails unless the stack is stable and has exactly the resources of the listing.
/// In each of these functions, `flags` is empty, or is already quoted and starts with a space.
pub fn confirm(template: &Template, flags: &str) -> StackCommand {
    let mut script = Script::new(template, flags);
    script.commands.extend([script.read_status(), require_status(STABLE)]);
    if let Some(listing) = &template.listing {
        let listed = listing.resources.keys().map(String::as_str);
        script.commands.extend(script.compare_resources(listed, Comparison::Exactly));
    }
    script.finish(Vec::new())
}

/// The script makes the stack retain `retained` and drop `removed`, through a change set that `verify` checks as `run`.
/// A removed resource survives only if the deployed template retains it, which needs an earlier update.
pub fn update(
    template: &Template,
    retained: &BTreeSet<&str>,
    removed: &BTreeSet<&str>,
    folder: &str,
    run: &str,
    flags: &str,
) -> StackCommand {
    let (mut script, edited) = (Script::new(template, flags), edited(template, retained, removed, run));
    script.needs.extend(edited.needs);
    // A second run needs another name, because a refused change set stays for the user to read.
    script.commands.push("name=twinform-$(date +%s)-$$".to_owned());
    let file = path::join(folder, "template.json");
    let mut options = vec![match edited.text.len() <= MAX_INLINE_BYTES {
        true => format!("--template-body {}", shell(&format!("file://{file}"))),
        false => format!("--template-url {}", script.upload(&file)),
    }];
    let mut files = vec![("template.json".to_owned(), edited.text)];
    let parameters = members(template.document.get("Parameters"));
    let parameters =
        Vec::from_iter(parameters.map(|(name, _)| json!({ "ParameterKey": name, "UsePreviousValue": true })));
    if !parameters.is_empty() {
        files.push(("parameters.json".to_owned(), format!("{:#}\n", Json::from(parameters))));
        options.push(format!("--parameters {}", shell(&format!("file://{}", path::join(folder, "parameters.json")))));
    }
    script.execute_change_set(&options.join(" "), run);
    script.commands.extend(script.require_retained(&(retained - removed)));
    script.finish(files)
}

/// The script deletes the stack. It first checks that the deployed template retains all of `retained`, and that the
/// stack has no resources besides those and `deleted`. The deployed template must be JSON, as it is after [`update`].
pub fn delete(template: &Template, retained: &BTreeSet<&str>, deleted: &BTreeSet<&str>, flags: &str) -> StackCommand {
    let mut script = Script::new(template, flags);
    let mut steps = vec![require_status(&format!("{STABLE}|DELETE_FAILED"))];
    steps.extend(script.require_retained(retained));
    steps.extend(script.compare_resources(retained.union(deleted).copied(), Comparison::AtMost));
    steps.extend([script.aws("delete-stack", ""), script.aws("wait stack-delete-complete", "")]);
    script.commands.push(script.read_status());
    script.commands.push(format!("if test \"$state\" != DELETE_COMPLETE; then\n{}\nfi", indented(&steps)));
    script.finish(Vec::new())
}

/// How the stack's resources must relate to the known ones.
enum Comparison {
    Exactly,
    AtMost,
}

impl<'a> Script<'a> {
    /// The stack is named by its ARN, so that no command reaches a stack with the same name in another account.
    fn new(template: &'a Template, flags: &'a str) -> Self {
        let mut script = Self { template, region: String::new(), flags, commands: Vec::new(), needs: Vec::new() };
        let listing = template.listing.as_ref();
        let stack = listing.and_then(|listing| listing.stack_id.as_deref().or(listing.stack_name())).map(shell);
        let stack = stack.unwrap_or_else(|| script.variable("BLUE_STACK", "the ARN of blue's stack"));
        let region = template.region().map(shell);
        script.region = region.unwrap_or_else(|| script.variable("BLUE_REGION", "the region of blue's stack"));
        script.commands.push(format!("stack={stack}"));
        script
    }

    fn finish(self, files: Vec<(String, String)>) -> StackCommand {
        StackCommand { files, script: format!("(\n{}\n)", self.commands.join(" &&\n")), needs: self.needs }
    }

    /// Asks the user to set an environment variable, and returns the shell word that reads it.
    fn variable(&mut self, name: &str, meaning: &str) -> String {
        self.needs.push(format!("Set the environment variable {} to {meaning}.", code(name)));
        self.commands.push(format!(": \"${{{name}:?}}\""));
        format!("\"${name}\"")
    }

    fn aws(&self, action: &str, options: &str) -> String {
        let call =
            format!("aws cloudformation {action} --stack-name \"$stack\" --region {}{}", self.region, self.flags);
        if options.is_empty() { call } else { format!("{call} \\\n  {options}") }
    }

    /// The variable is not called `status`, which zsh does not let a command set.
    fn read_status(&self) -> String {
        format!("state=$({})", self.aws("describe-stacks", "--query 'Stacks[0].StackStatus' --output text"))
    }

    /// Uploads the template to a bucket, and returns its URL.
    fn upload(&mut self, file: &str) -> String {
        let meaning = "the name of an S3 bucket in the stack's region. The template is too large to send directly";
        let (bucket, region, flags) = (self.variable("TEMPLATE_BUCKET", meaning), &self.region, self.flags);
        let source = shell(file);
        self.commands.push(format!("aws s3 cp {source} s3://{bucket}/\"$name.json\" --region {region}{flags}"));
        let is_china = self.template.region().is_some_and(|region| region.starts_with("cn-"));
        format!("https://s3.{region}.amazonaws.com{}/{bucket}/\"$name.json\"", if is_china { ".cn" } else { "" })
    }

    /// The waiter also fails for an empty change set, so `verify` decides instead. The only failed change set that it
    /// accepts is an empty one.
    fn execute_change_set(&mut self, options: &str, run: &str) {
        let create = format!(
            "--change-set-name \"$name\" --capabilities CAPABILITY_NAMED_IAM --query Id --output text \\\n  {options}"
        );
        let of_set =
            |action: &str, options: &str| self.aws(action, &format!("--change-set-name \"$changes\"{options}"));
        let execute = [of_set("execute-change-set", ""), self.aws("wait stack-update-complete", "")];
        let commands = [
            format!("changes=$({})", self.aws("create-change-set", &create)),
            format!("{{ {} 2>/dev/null || true; }}", of_set("wait change-set-create-complete", "")),
            format!(
                "{} | twinform migrate verify - --run {}",
                of_set("describe-change-set", " --output json"),
                shell(run)
            ),
            format!("state=$({})", of_set("describe-change-set", " --no-paginate --query Status --output text")),
            format!(
                "if test \"$state\" = FAILED; then\n{}\nelse\n{}\nfi",
                indented(&[of_set("delete-change-set", "")]),
                indented(&execute)
            ),
        ];
        self.commands.extend(commands);
    }

    /// Checks the deployed template, because only that one decides what CloudFormation deletes.
    fn require_retained(&self, retained: &BTreeSet<&str>) -> Vec<String> {
        if retained.is_empty() {
            return Vec::new();
        }
        let names = Vec::from_iter(retained.iter().map(|name| Json::from(*name).to_string())).join(", ");
        let is_retained = RETAINING.map(|policy| format!("DeletionPolicy == '{policy}'")).join(" || ");
        // For a template in YAML the body is a string, and the filter gives null.
        let query = format!("length(TemplateBody.Resources.[{names}] | [?{is_retained}] || '')");
        let options = format!("--template-stage Processed --output text --query {}", shell(&query));
        let failure = fail(&["The template that runs is not JSON, or does not retain all that must stay."]);
        vec![
            format!("count=$({})", self.aws("get-template", &options)),
            format!("{{ test \"$count\" = {} || {failure}; }}", retained.len()),
        ]
    }

    /// This also compares physical IDs, because a replaced resource is not the one that was adopted or backed up.
    fn compare_resources<'n>(&self, known: impl Iterator<Item = &'n str>, comparison: Comparison) -> Vec<String> {
        let line = |logical_id: &str| {
            let physical_id = self.template.physical_id(logical_id).unwrap_or(NO_ID);
            format!(" \\\n  {} {}", shell(logical_id), shell(physical_id))
        };
        let query = format!("StackResourceSummaries[].[LogicalResourceId, PhysicalResourceId || '{NO_ID}']");
        // `uniq -u` keeps the lines that occur once, so a known line that is given twice is never reported.
        let (known_lines, message) = match comparison {
            Comparison::Exactly => ("\"$known\"", "The stack and its listing differ in these:"),
            Comparison::AtMost => ("\"$known\" \"$known\"", "The stack has resources that the plan does not know:"),
        };
        vec![
            format!(
                "found=$({})",
                self.aws("list-stack-resources", &format!("--output text --query {}", shell(&query)))
            ),
            format!("known=$(printf '%s\\t%s\\n'{})", String::from_iter(known.map(line))),
            format!("others=$(printf '%s\\n' \"$found\" {known_lines} | LC_ALL=C sort | LC_ALL=C uniq -u)"),
            format!("{{ test -z \"$others\" || {}; }}", fail(&[message, "$others"])),
        ]
    }
}

fn require_status(pattern: &str) -> String {
    format!("case $state in\n  {pattern}) ;;\n  *) {} ;;\nesac", fail(&["The stack is not at rest: it is $state."]))
}

/// Prints the lines and fails. The shell expands the variables in them, so they must not hold the user's text.
fn fail(lines: &[&str]) -> String {
    format!("{{ printf '%s\\n' \"{}\" >&2; false; }}", lines.join("\" \""))
}

fn indented(commands: &[String]) -> String {
    format!("  {}", commands.join(" &&\n").replace('\n', "\n  "))
}
