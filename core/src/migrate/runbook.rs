//! Writes the plan as Markdown, for the person who runs the migration.

use std::collections::BTreeSet;
use std::fmt::Write as _;

use super::plan::{Change, Cost, Phase, Plan, Risk, Step, Strategy, Switch};
use super::text::code;

/// The lowest versions that can run a plan.
pub const REQUIRES: &str = "Terraform 1.7 or OpenTofu 1.10";

const INTRODUCTION: &str = "\
# Migration runbook

**Blue** is the infrastructure that runs today. **Green** is the configuration that replaces it. This runbook has two
strategies, and you follow only one of them:

- **Blue-green** builds the changed resources beside blue, moves the traffic to them, and then destroys the old ones.
- **In place** applies green to the running resources.
";

const HOW_TO_RUN: &str = "\
- Run the phases in order, and run every command in the folder of this runbook.
- A step applies its Terraform plan only if `twinform migrate verify` finds just the expected operations in it.
- If a step fails, run only that step again, not the whole phase.
- If an apply stopped halfway, add `--resume` to `twinform migrate verify` when you run the step again.
- To roll back several phases, run their rollbacks in reverse order, from the latest phase to the first.
- To **forget** a resource means to remove it from a state. The resource keeps running.
- The folders `state/` and `backups/` hold secrets, and there is no other copy of their files. Keep them safe.
- When the migration is finished, delete `migration.tf` from the folder that has become your configuration.
";

pub fn write(plan: &Plan) -> String {
    let mut text = INTRODUCTION.to_owned();
    write_changes(&mut text, &plan.changes);
    _ = write!(text, "\n## Advice\n\n**Recommended: {}.**\n\n", plan.recommended.title().to_lowercase());
    plan.reasons.iter().for_each(|reason| _ = writeln!(text, "- {reason}"));
    write_verdicts(&mut text, plan);
    write_list(&mut text, "Traffic switches", plan.switches.iter().map(Switch::sentence));
    write_risks(&mut text, &plan.risks);
    write_cost(&mut text, &plan.cost);
    text += "\n## How to run the phases\n\n";
    _ = write!(
        text,
        "- You need {REQUIRES}, or a later version. The `twinform` command must be on your `PATH`.\n{HOW_TO_RUN}"
    );
    for strategy in [Strategy::BlueGreen, Strategy::InPlace] {
        write_strategy(&mut text, plan, strategy);
    }
    text
}

fn write_changes(text: &mut String, changes: &[Change]) {
    *text += "\n## What changes\n\n";
    if changes.is_empty() {
        *text += "Twinform found no difference between the resources of blue and green.\n";
    }
    for change in changes {
        _ = writeln!(text, "- {}: {}", code(&change.address), change.summary);
        for argument in &change.arguments {
            _ = write!(text, "  - {}: {} → {}", code(&argument.path), code(&argument.old), code(&argument.new));
            if let Some(warning) = argument.warning() {
                _ = write!(text, " **({warning})**");
            }
            text.push('\n');
        }
    }
}

fn write_verdicts(text: &mut String, plan: &Plan) {
    *text += "\n## Verdicts\n\nA verdict says what the migration does with a resource. To change one, add it to \
              `verdicts.json`, and plan again with\n`--verdicts verdicts.json`.\n\n";
    for verdict in BTreeSet::from_iter(plan.resources.iter().map(|decision| decision.verdict)) {
        _ = writeln!(text, "- `{}`: {}", verdict.name(), verdict.meaning());
    }
    *text += "\nThe in-place strategy builds no second resource. It updates or replaces the running one. \"Rehearsed\" \
              says whether\nTwinform's own tests migrate this type of resource, on a mock cloud.\n\n\
              | Resource | Verdict | Why | Name in green | Rehearsed |\n| --- | --- | --- | --- | --- |\n";
    for decision in &plan.resources {
        let others = decision.green.iter().chain(&decision.blue).filter(|address| **address != decision.address);
        let addresses = all_as_code([&decision.address].into_iter().chain(others));
        let (name, is_rehearsed) = (all_as_code(&decision.new_name), if decision.is_rehearsed { "yes" } else { "no" });
        write_row(text, &[&addresses, decision.verdict.name(), &decision.reason, &name, is_rehearsed]);
    }
}

fn write_risks(text: &mut String, risks: &[Risk]) {
    if !risks.is_empty() {
        *text += "\n## Risks and questions\n\nThese are mainly about blue-green. Each phase of both strategies also \
                  lists everything that stops it.\n\n";
    }
    for risk in risks {
        _ = match (risk.blocks_build, risk.blocks_retirement, risk.blocks_in_place) {
            (false, false, false) => writeln!(text, "- {}", risk.sentence()),
            (true, _, true) => writeln!(text, "- **Stops both strategies.** {}", risk.sentence()),
            (true, _, false) => writeln!(text, "- **Stops blue-green before green is built.** {}", risk.sentence()),
            (false, true, true) => {
                writeln!(text, "- **Stops in place, and the retirement of blue.** {}", risk.sentence())
            }
            (false, true, false) => {
                writeln!(text, "- **Stops blue-green before blue is retired.** {}", risk.sentence())
            }
            (false, false, true) => writeln!(text, "- **Stops the in-place strategy.** {}", risk.sentence()),
        };
    }
}

fn write_cost(text: &mut String, cost: &Cost) {
    *text += "\n## Cost\n\n";
    write_row(text, &["", &code(&cost.currency)]);
    *text += "| --- | ---: |\n";
    cost.totals().iter().for_each(|(title, amount)| write_row(text, &[title, amount]));
    if !cost.sources.is_empty() {
        _ = writeln!(text, "\nThe prices come from {}.", all_as_code(&cost.sources));
    }
    let unpriced = cost.unpriced();
    if !unpriced.is_empty() {
        _ = writeln!(
            text,
            "\nThe totals leave out these resources, which have no known price: {}.",
            all_as_code(unpriced)
        );
    }
}

fn write_strategy(text: &mut String, plan: &Plan, strategy: Strategy) {
    _ = writeln!(text, "\n## {}", strategy.title());
    let mut was_rollback_free = true;
    for (number, phase) in (1..).zip(plan.phases(strategy)) {
        _ = writeln!(text, "\n### {number}. {}\n\n{}", phase.title, phase.summary);
        if was_rollback_free && !phase.is_rollback_free {
            *text += "\n> **From this phase on, a rollback may lose data, or may need resources to be built again.**\n";
        }
        was_rollback_free = phase.is_rollback_free;
        write_phase(text, phase);
    }
}

fn write_phase(text: &mut String, phase: &Phase) {
    write_list(text, "Before you can run this phase", phase.obstacles());
    phase.steps.iter().for_each(|step| write_step(text, step));
    write_list(text, "Check", phase.checks.iter().cloned());
    if !phase.rollback.is_empty() {
        *text += "\n#### Rollback\n\nFollow these steps only if you want to undo this phase.\n";
    }
    phase.rollback.iter().for_each(|step| write_step(text, step));
}

fn write_step(text: &mut String, step: &Step) {
    let Some(command) = &step.command else {
        _ = writeln!(text, "\n**By hand:** {}", step.text);
        return;
    };
    // The fence must be longer than any run of backticks in the command.
    let runs = command.split(|character| character != '`');
    let fence = "`".repeat(runs.fold(3, |length, run| length.max(run.len() + 1)));
    _ = writeln!(text, "\n{}\n\n{fence}sh\n{command}\n{fence}", step.text);
    if !step.expected.is_empty() {
        _ = writeln!(text, "\n<details><summary>Expected operations: {}</summary>\n", step.tally());
        step.expected.iter().for_each(|expected| _ = writeln!(text, "- {}", expected.sentence()));
        *text += "\n</details>\n";
    }
}

fn write_list(text: &mut String, title: &str, items: impl Iterator<Item = String>) {
    let items = String::from_iter(items.map(|item| format!("- {item}\n")));
    if !items.is_empty() {
        _ = write!(text, "\n**{title}:**\n\n{items}");
    }
}

fn write_row(text: &mut String, cells: &[&str]) {
    _ = writeln!(text, "| {} |", Vec::from_iter(cells.iter().map(|cell| cell.replace('|', "\\|"))).join(" | "));
}

/// Unlike [`super::text::listed`], this leaves out no name.
fn all_as_code<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    Vec::from_iter(names.into_iter().map(|name| code(name.as_ref()))).join(", ")
}
