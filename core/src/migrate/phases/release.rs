//! Blue lets go of its resources, in the way of whatever manages it.

use std::collections::BTreeSet;

use super::{Fate, Writer, by_hand, command, expect_all};
use crate::migrate::inventory::Origin;
use crate::migrate::inventory::cloudformation::Template;
use crate::migrate::plan::{Operation, Step};
use crate::migrate::roots;
use crate::migrate::text::{code, listed, shell};
use crate::migrate::verdicts::Verdict;
use crate::source::Content;
use crate::source::counted;

const SAVED_STATE: &str = "backups/blue.tfstate";

impl Writer<'_> {
    pub(super) fn confirm_blue(&mut self) {
        let step = match self.survey.blue {
            Origin::Configuration(stack, _) => self.place_and_apply(
                "See that blue's plan is empty.",
                "blue",
                roots::blue::unchanged(self.survey, stack),
                Vec::new(),
            ),
            Origin::State(_) => {
                let folder = self.place("blue", roots::blue::without_configuration(self.survey));
                self.check("The state that was given is blue's live one. For a copy of a remote state, write that backend into each `blue` folder.");
                command(
                    "See that this lists blue's resources.",
                    self.in_root(&folder, &[format!("{} state list", self.tool(&folder))]),
                )
            }
            Origin::Template(template) => {
                self.check("The template that was given is the one that runs.");
                let name = self.stack_name(template);
                command(
                    "See that the stack is at rest.",
                    format!("aws cloudformation describe-stacks --stack-name {name} --query 'Stacks[0].StackStatus'"),
                )
            }
            Origin::Nothing => by_hand("See that green's zone and records exist in Route 53, and lead to blue."),
        };
        self.current.steps.push(step);
    }

    pub(super) fn hand_over(&mut self, fate: &Fate) {
        let (survey, matching) = (self.survey, &self.survey.matching);
        let all = BTreeSet::from_iter(matching.blue.indices());
        let shared = Vec::from_iter(all.iter().copied().filter(|at| matching.of_blue(*at).verdict == Verdict::Share));
        if shared.is_empty() || matches!(survey.blue, Origin::Nothing) {
            return;
        }
        let summary = format!(
            "Blue can no longer change or destroy the {} that green has imported.",
            counted(shared.len(), "resource")
        );
        self.begin("hand-over", "Hand over", summary);
        let folder = format!("{}/blue", self.current.id);
        match survey.blue {
            Origin::Template(template) => {
                let step = self.update_stack(
                    template,
                    "blue",
                    &self.all_but_retired(),
                    &BTreeSet::new(),
                    "Retain what is shared or kept.",
                );
                self.current.steps.push(step);
                let step = self.update_stack(
                    template,
                    "rollback",
                    &BTreeSet::new(),
                    &BTreeSet::new(),
                    "Go back to the old template.",
                );
                self.current.rollback.push(step);
                return self.end();
            }
            Origin::State(_) => {
                self.place("blue", roots::blue::without_configuration(survey));
                let addresses = String::from_iter(
                    shared
                        .iter()
                        .flat_map(|at| &matching.blue[*at].instances)
                        .map(|it| format!(" \\\n  {}", shell(&it.address))),
                );
                self.current.steps.push(command(
                    "Forget them.",
                    self.in_root(&folder, &[format!("{} state rm{addresses}", self.tool(&folder))]),
                ));
            }
            _ => self.reduce_blue(&all, &fate.handed_over, "Forget them, and freeze those that blue still refers to."),
        }
        self.current.steps.insert(0, self.save_state(&folder));
        let push = format!("{} state push -force - < {SAVED_STATE}", self.tool(&folder));
        self.current
            .rollback
            .push(command("Restore blue's state. Then roll the build back.", self.in_root(&folder, &[push])));
        self.end();
    }

    /// A second run keeps the first copy.
    pub(super) fn save_state(&self, folder: &str) -> Step {
        let pull = format!("(test -s {SAVED_STATE} || {} state pull > {SAVED_STATE})", self.tool(folder));
        command(
            "Save blue's state, which holds its secrets.",
            self.in_root(folder, &["mkdir -p backups".to_owned(), pull]),
        )
    }

    /// From the resources `before` to those `after`.
    pub(super) fn reduce_blue(&mut self, before: &BTreeSet<usize>, after: &BTreeSet<usize>, text: &str) {
        let (survey, matching, blue) = (self.survey, &self.survey.matching, self.survey.matching.blue);
        let (forgotten, deleted): (Vec<usize>, _) =
            before.difference(after).partition(|at| matching.of_blue(**at).verdict == Verdict::Share);
        let mut expected = Vec::from_iter(deleted.iter().flat_map(|at| expect_all(Operation::Delete, &blue[*at])));
        let step = match survey.blue {
            Origin::Configuration(stack, _) => {
                expected.extend(forgotten.iter().flat_map(|at| expect_all(Operation::Forget, &blue[*at])));
                // Green has changed the switches, and a refresh would miss a record that has become weighted.
                let options = if deleted.is_empty() { " -refresh=false" } else { "" };
                let folder = self.place("blue", roots::blue::reduced(survey, stack, after));
                self.apply(text, &folder, ("blue", options), expected)
            }
            Origin::State(_) if deleted.is_empty() => return,
            Origin::State(_) => {
                let folder = self.place("blue", roots::blue::without_configuration(survey));
                let targets = deleted
                    .iter()
                    .flat_map(|at| &blue[*at].instances)
                    .map(|it| format!(" \\\n  {}", shell(&format!("-target={}", it.address))));
                self.apply(text, &folder, ("blue", &format!(" -destroy{}", String::from_iter(targets))), expected)
            }
            Origin::Template(template) => {
                let retained =
                    Vec::from_iter(deleted.iter().map(|at| &blue[*at].address).filter(|it| template.is_retained(it)));
                if !retained.is_empty() {
                    self.check(format!("The template retains {}, so delete that by hand.", listed(retained)));
                }
                let gone = BTreeSet::from_iter(blue.indices().filter(|at| !after.contains(at)));
                let step = match after.is_empty() {
                    true => self.delete_stack(template, text),
                    false => self.update_stack(template, "blue", &self.all_but_retired(), &gone, text),
                };
                Step { expected, ..self.if_retained(template, &(&self.all_but_retired() & before), step) }
            }
            Origin::Nothing => by_hand("Shut blue's servers down, and delete them once nobody misses them."),
        };
        self.current.steps.push(step);
    }

    fn all_but_retired(&self) -> BTreeSet<usize> {
        let matching = &self.survey.matching;
        matching.blue.indices().filter(|at| !matching.of_blue(*at).verdict.retires_blue()).collect()
    }

    pub(super) fn update_stack(
        &mut self,
        template: &Template,
        folder: &str,
        retained: &BTreeSet<usize>,
        gone: &BTreeSet<usize>,
        text: &str,
    ) -> Step {
        let blue = self.survey.matching.blue;
        let [retained, gone] =
            [retained, gone].map(|set| BTreeSet::from_iter(set.iter().map(|at| blue[*at].address.as_str())));
        let file = self.write(&format!("{folder}/template.json"), Content::Text(template.edited(&retained, &gone)));
        // `deploy` keeps the parameters' values, waits, and takes a template that changes nothing.
        let options = "--capabilities CAPABILITY_NAMED_IAM --no-fail-on-empty-changeset";
        command(
            text,
            format!(
                "aws cloudformation deploy --stack-name {} --template-file {file} \\\n  {options}",
                self.stack_name(template)
            ),
        )
    }

    /// Only the running template decides what CloudFormation deletes, so the step first asks for that.
    pub(super) fn if_retained(&mut self, template: &Template, retained: &BTreeSet<usize>, step: Step) -> Step {
        let names = Vec::from_iter(
            retained.iter().map(|at| serde_json::Value::from(&*self.survey.matching.blue[*at].address).to_string()),
        );
        let policies = Vec::from_iter(names.iter().map(|name| format!("{name}.DeletionPolicy"))).join(", ");
        let query = shell(&format!("length(TemplateBody.Resources.[{policies}] | [?@ == 'Retain'])"));
        let ask = format!(
            "aws cloudformation get-template --stack-name {} --output text \\\n  --query {query}",
            self.stack_name(template)
        );
        let guard = |command: String| {
            if names.is_empty() { command } else { format!("test \"$({ask})\" = {} &&\n{command}", names.len()) }
        };
        Step { command: step.command.map(guard), ..step }
    }

    pub(super) fn delete_stack(&mut self, template: &Template, text: &str) -> Step {
        let name = self.stack_name(template);
        command(
            text,
            format!(
                "aws cloudformation delete-stack --stack-name {name} &&\naws cloudformation wait stack-delete-complete --stack-name {name}"
            ),
        )
    }

    fn stack_name(&mut self, template: &Template) -> String {
        template.stack_name.as_deref().map(shell).unwrap_or_else(|| {
            self.current.needs.push(format!("Set {} to the name of blue's stack.", code("BLUE_STACK")));
            "\"${BLUE_STACK:?}\"".to_owned()
        })
    }
}
