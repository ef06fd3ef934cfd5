//! The commands that read, update and delete the stack. Each runs in a subshell, so its variables do not outlast it.

use std::collections::BTreeSet;

use serde_json::{Value as Json, json};

use super::edit::MOST_INLINE_BYTES;
use super::{RETAINING, Template, members};
use crate::migrate::text::{code, shell};
use crate::source::path;

/// A pattern of `case` for the statuses in which a stack can be updated.
const AT_REST: &str =
    "CREATE_COMPLETE|UPDATE_COMPLETE|UPDATE_ROLLBACK_COMPLETE|IMPORT_COMPLETE|IMPORT_ROLLBACK_COMPLETE";

/// Stands for the physical ID of a resource that has none.
const NO_ID: &str = "-";

#[derive(Debug, Default, Clone, PartialEq)]
pub struct Operation {
    /// Each path inside the operation's folder, with its text.
    pub files: Vec<(String, String)>,
    pub command: String,
    /// What the user must settle first.
    pub needs: Vec<String>,
}

/// Collects the commands of one operation.
struct Script<'a> {
    template: &'a Template,
    /// One word of the shell.
    region: String,
    flags: &'a str,
    commands: Vec<String>,
    needs: Vec<String>,
}

impl Template {
    /// Fails unless the stack is at rest and has exactly the resources of the listing. `flags` is empty, or is already
    /// quoted and starts with a space.
    pub fn confirm(&self, flags: &str) -> Operation {
        let mut script = Script::new(self, flags);
        script.commands.extend([script.read_status(), require_status(AT_REST)]);
        if let Some(listing) = &self.listing {
            let listed = listing.resources.keys().map(String::as_str);
            script.commands.extend(script.compare_resources(listed, Comparison::Exactly));
        }
        script.finish(Vec::new())
    }

    /// Retains `retained` and takes `gone` out, through a change set that `verify` has passed as the run `run`. A
    /// resource in `gone` survives only if the template that runs retains it, which takes an earlier update.
    pub fn update(
        &self,
        retained: &BTreeSet<&str>,
        gone: &BTreeSet<&str>,
        folder: &str,
        run: &str,
        flags: &str,
    ) -> Operation {
        let (mut script, edited) = (Script::new(self, flags), self.edited(retained, gone, run));
        script.needs.extend(edited.needs);
        // A second run needs another name, because a change set that was refused stays for the user to read.
        script.commands.push("name=twinform-$(date +%s)-$$".to_owned());
        let file = path::join(folder, "template.json");
        let mut options = vec![match edited.text.len() <= MOST_INLINE_BYTES {
            true => format!("--template-body {}", shell(&format!("file://{file}"))),
            false => format!("--template-url {}", script.upload(&file)),
        }];
        let mut files = vec![("template.json".to_owned(), edited.text)];
        let parameters = members(self.document.get("Parameters"));
        let parameters = Vec::from_iter(parameters.map(|it| json!({ "ParameterKey": it.0, "UsePreviousValue": true })));
        if !parameters.is_empty() {
            files.push(("parameters.json".to_owned(), format!("{:#}\n", Json::from(parameters))));
            options
                .push(format!("--parameters {}", shell(&format!("file://{}", path::join(folder, "parameters.json")))));
        }
        script.change(&options.join(" "), run);
        script.commands.extend(script.require_retained(&(retained - gone)));
        script.finish(files)
    }

    /// Deletes the stack, after reading that the template that runs retains all of `retained`, and that the stack has
    /// no resource beyond those and `deleted`. The template that runs must be JSON, as it is after [`Self::update`].
    pub fn delete(&self, retained: &BTreeSet<&str>, deleted: &BTreeSet<&str>, flags: &str) -> Operation {
        let mut script = Script::new(self, flags);
        let mut steps = vec![require_status(&format!("{AT_REST}|DELETE_FAILED"))];
        steps.extend(script.require_retained(retained));
        steps.extend(script.compare_resources(retained.union(deleted).copied(), Comparison::AtMost));
        steps.extend([script.aws("delete-stack", ""), script.aws("wait stack-delete-complete", "")]);
        script.commands.push(script.read_status());
        script.commands.push(format!("if test \"$state\" != DELETE_COMPLETE; then\n{}\nfi", indented(&steps)));
        script.finish(Vec::new())
    }
}

enum Comparison {
    Exactly,
    AtMost,
}

impl<'a> Script<'a> {
    /// The stack goes by its ARN, so that no command reaches one of the same name in another account.
    fn new(template: &'a Template, flags: &'a str) -> Self {
        let mut script = Self { template, region: String::new(), flags, commands: Vec::new(), needs: Vec::new() };
        let listing = template.listing.as_ref();
        let stack = listing.and_then(|it| it.stack_id.as_deref().or(it.stack_name())).map(shell);
        let stack = stack.unwrap_or_else(|| script.variable("BLUE_STACK", "the ARN of blue's stack"));
        let region = template.region().map(shell);
        script.region = region.unwrap_or_else(|| script.variable("BLUE_REGION", "the region of blue's stack"));
        script.commands.push(format!("stack={stack}"));
        script
    }

    fn finish(self, files: Vec<(String, String)>) -> Operation {
        Operation { files, command: format!("(\n{}\n)", self.commands.join(" &&\n")), needs: self.needs }
    }

    /// Asks the user for a variable, and gives the word that reads it.
    fn variable(&mut self, name: &str, meaning: &str) -> String {
        self.needs.push(format!("Set {} to {meaning}.", code(name)));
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

    /// Puts the template into a bucket, and gives its URL.
    fn upload(&mut self, file: &str) -> String {
        let meaning = "a bucket in the stack's region, because the template is too large to send without one";
        let (bucket, region, flags) = (self.variable("TEMPLATE_BUCKET", meaning), &self.region, self.flags);
        let source = shell(file);
        self.commands.push(format!("aws s3 cp {source} s3://{bucket}/\"$name.json\" --region {region}{flags}"));
        let is_china = self.template.region().is_some_and(|region| region.starts_with("cn-"));
        format!("https://s3.{region}.amazonaws.com{}/{bucket}/\"$name.json\"", if is_china { ".cn" } else { "" })
    }

    /// The waiter fails for an empty change set too, so `verify` decides. The only failed one that it passes is empty.
    fn change(&mut self, options: &str, run: &str) {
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

    /// Only the template that runs decides what CloudFormation deletes.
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

    /// Compares physical IDs too, because a resource that was replaced is not the one that was adopted or backed up.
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

/// The lines are ours, and the shell expands the variables in them.
fn fail(lines: &[&str]) -> String {
    format!("{{ printf '%s\\n' \"{}\" >&2; false; }}", lines.join("\" \""))
}

fn indented(commands: &[String]) -> String {
    format!("  {}", commands.join(" &&\n").replace('\n', "\n  "))
}
