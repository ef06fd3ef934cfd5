//! The plan as Markdown.

use std::fmt::Write as _;

use super::changes::Change;
use super::cost::Cost;
use super::plan::{Phase, Plan, Step, Strategy};
use super::text::code;

/// Backups and states hold secrets.
pub const IGNORED: &str = "/backups/\n/state/\n";

/// The lowest versions that run a plan.
pub const REQUIRES: &str = "Terraform 1.7 or OpenTofu 1.10";

const HOW_TO_RUN: &str = "\
or later, and `twinform` on the path. Each plan is applied
only if `twinform migrate verify` finds no surprise in it. If a step fails, run that step again, and not its whole phase. After
an apply that stopped half-way, add `--resume` to its `verify`. To roll back further than one phase, go through the rollbacks from
there to the first. `state/` and `backups/` hold secrets and are the only copies: keep them safe. At the end, delete `migration.tf`
from the folder that is your configuration.";

pub fn write(plan: &Plan) -> String {
    let mut text = "# Migration runbook\n".to_owned();
    write_changes(&mut text, &plan.changes);
    _ = write!(text, "\n## Advice\n\n**Recommended: {}.**\n\n", plan.recommended.title().to_lowercase());
    plan.reasons.iter().for_each(|reason| _ = writeln!(text, "- {reason}"));
    _ = writeln!(
        text,
        "\nRun each command in this folder, with {REQUIRES} {HOW_TO_RUN}\n\n## Verdicts\n\n| Resource | Verdict | Why | Green's name | Rehearsed |\n| --- | --- | --- | --- | --- |"
    );
    for it in &plan.resources {
        let others = it.green.iter().chain(&it.blue).filter(|address| **address != it.address);
        let addresses = Vec::from_iter([&it.address].into_iter().chain(others).map(|address| code(address))).join(", ");
        let name = it.new_name.as_deref().map(code).unwrap_or_default();
        row(&mut text, &[&addresses, it.verdict.name(), &it.reason, &name, if it.is_rehearsed { "yes" } else { "no" }]);
    }
    list(&mut text, "Traffic switches", plan.switches.iter().map(|it| it.sentence()));
    text += if plan.risks.is_empty() { "" } else { "\n## Risks and questions\n\n" };
    for risk in &plan.risks {
        _ = writeln!(
            text,
            "- {}{}",
            risk.blocking().map(|it| format!("**{it}.** ")).unwrap_or_default(),
            risk.sentence()
        );
    }
    write_cost(&mut text, &plan.cost);
    for strategy in [Strategy::BlueGreen, Strategy::InPlace] {
        _ = writeln!(text, "\n## {}", strategy.title());
        let mut was_free = true;
        for (number, phase) in (1..).zip(plan.phases(strategy)) {
            _ = writeln!(text, "\n### {number}. {}\n\n{}", phase.title, phase.summary);
            if std::mem::replace(&mut was_free, phase.is_rollback_free) && !phase.is_rollback_free {
                text += "\n> **From here on, rollback is no longer free.**\n";
            }
            write_phase(&mut text, phase);
        }
    }
    text
}

fn write_changes(text: &mut String, changes: &[Change]) {
    *text += "\n## What changes\n\n";
    *text += if changes.is_empty() { "No resource is known to differ.\n" } else { "" };
    for change in changes {
        _ = writeln!(text, "- {}: {}", code(&change.address), change.summary);
        for it in &change.arguments {
            let forcing = it.warning().map(|words| format!(" **({words})**")).unwrap_or_default();
            _ = writeln!(text, "  - {}: {} → {}{forcing}", code(&it.path), code(&it.old), code(&it.new));
        }
    }
}

fn write_cost(text: &mut String, cost: &Cost) {
    _ = writeln!(text, "\n## Cost\n\n| | {} |\n| --- | ---: |", code(&cost.currency).replace('|', "\\|"));
    cost.totals().iter().for_each(|(title, amount)| row(text, &[title, amount]));
    for (title, names) in [
        ("Prices", Vec::from_iter(cost.sources.iter().map(String::as_str))),
        ("Not priced", Vec::from_iter(cost.unpriced())),
    ] {
        if !names.is_empty() {
            _ = writeln!(text, "\n{title}: {}.", Vec::from_iter(names.into_iter().map(code)).join(", "));
        }
    }
}

fn write_phase(text: &mut String, phase: &Phase) {
    list(text, "Not runnable yet", phase.obstacles());
    phase.steps.iter().for_each(|step| write_step(text, step));
    list(text, "Check", phase.checks.iter().cloned());
    *text += if phase.rollback.is_empty() { "" } else { "\n#### Rollback\n" };
    phase.rollback.iter().for_each(|step| write_step(text, step));
}

fn write_step(text: &mut String, step: &Step) {
    let Some(command) = &step.command else { return text.push_str(&format!("\n**By hand:** {}\n", step.text)) };
    let longest = command.split(|letter| letter != '`').map(str::len).max().unwrap_or_default();
    let fence = "`".repeat(3.max(longest + 1));
    _ = writeln!(text, "\n{}\n\n{fence}sh\n{command}\n{fence}", step.text);
    if !step.expected.is_empty() {
        _ = writeln!(text, "\n<details><summary>Expected: {}</summary>\n", step.tally());
        step.expected.iter().for_each(|it| _ = writeln!(text, "- {}", it.sentence()));
        *text += "\n</details>\n";
    }
}

fn list(text: &mut String, title: &str, items: impl Iterator<Item = String>) {
    let items = String::from_iter(items.map(|item| format!("- {item}\n")));
    if !items.is_empty() {
        _ = write!(text, "\n**{title}:**\n\n{items}");
    }
}

fn row(text: &mut String, cells: &[&str]) {
    _ = writeln!(text, "| {} |", Vec::from_iter(cells.iter().map(|cell| cell.replace('|', "\\|"))).join(" | "));
}
