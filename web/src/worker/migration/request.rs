//! Turns what the user has chosen and attached into a request for a migration.

use std::collections::BTreeMap;

use twinform_core::api::plan::{Verdict, read_verdicts};
use twinform_core::api::{Code, MigrateRequest, Problem, Severity, Tool, Workspace, limits};

use crate::protocol::{BlueChoice, Job, MigrationQuery, MigrationReport, Side, Slot, shown_name};

/// `report` has the sides and the attachments that are in use.
pub fn new(
    job: &Job,
    query: &MigrationQuery,
    blue: &BlueChoice,
    report: &MigrationReport,
) -> Result<MigrateRequest, Box<Problem>> {
    let options = &query.options;
    let file = |wanted: Slot| report.file_in(wanted).cloned();
    let stack = |side: &Side| Some(side.stack.clone()).filter(|_| !side.stacks.is_empty());
    let (blue_path, blue_side) = match blue {
        BlueChoice::Same => (Some(job.folder.to_string()), &report.green_side),
        BlueChoice::Path(path) => (Some(path.clone()), &report.blue_side),
        BlueChoice::Serving => (None, &report.blue_side),
    };
    let words = |text: &str, separators: &[char]| {
        Vec::from_iter(text.split(separators).filter(|word| !word.is_empty()).map(str::to_owned))
    };
    let message = "The number of days must be a whole number, 0 or more.";
    let no_days = || Problem::new(Severity::Error, Code::InvalidDays, message, "Write a number such as 7.");
    Ok(MigrateRequest {
        reading: job.environment.clone().into(),
        blue_state: file(Slot::State).or(file(Slot::Listing)),
        blue_serves: blue_path.is_none().then(|| words(&options.serves, &[',', ' '])),
        blue: blue_path,
        blue_stack: stack(blue_side),
        green: Some(job.folder.to_string()),
        green_stack: stack(&report.green_side),
        copy: *blue == BlueChoice::Same,
        include: job.settings.globs(),
        var_files: report.green_side.chosen_variable_file().into_iter().cloned().collect(),
        blue_var_files: (!report.blue_side.stacks.is_empty())
            .then(|| report.blue_side.chosen_variable_file().into_iter().cloned().collect()),
        workspace: Some(query.workspace.trim().to_owned()).filter(|name| !name.is_empty()),
        verdicts: options.verdicts.clone(),
        verdict_file: file(Slot::Verdicts),
        // A word that is no number becomes 0. The core refuses that, and says what it wants.
        steps: words(&options.steps, &[',', ' ', '%']).iter().map(|word| word.parse().unwrap_or(0)).collect(),
        days: Some(options.days.ok_or_else(no_days)?),
        suffix: None,
        tool: if options.uses_terraform { Tool::Terraform } else { Tool::Tofu },
        infracost: file(Slot::GreenEstimate),
        blue_infracost: file(Slot::BlueEstimate),
        prices: file(Slot::Prices),
        disk_root: None,
        sets_unfit_verdicts_aside: true,
    })
}

/// A warning for each attachment that has no effect, and for each verdict of the file that the user has overruled.
pub fn unused_attachments(
    workspace: &dyn Workspace,
    job: &Job,
    query: &MigrationQuery,
    report: &MigrationReport,
) -> Vec<Problem> {
    let is_unused = |attachment: &&(Slot, String)| {
        let is_blue = query.options.blue == Some(BlueChoice::Path(attachment.1.clone()));
        attachment.0 != Slot::Record && !is_blue && !report.in_use.contains(attachment)
    };
    let files = query.attachments.iter().filter(is_unused).map(|(_, file)| {
        let message = format!("{} is not used with this blue.", shown_name(&job.folder, file));
        let remedy = "A state goes with a configuration, and a listing goes with a template.";
        Problem::new(Severity::Warning, Code::UnusedAttachment, message, remedy)
    });
    let chosen = &query.options.verdicts;
    let stored = report.file_in(Slot::Verdicts).filter(|_| !chosen.is_empty());
    let stored = stored.and_then(|file| read_verdicts(&workspace.read(file, limits::MODULE_BYTES).ok()?).ok());
    let stored: BTreeMap<String, Verdict> = stored.unwrap_or_default();
    let overruled = stored.iter().filter(|(address, verdict)| chosen.get(*address).is_some_and(|own| own != *verdict));
    let verdicts = overruled.map(|(address, _)| {
        let message =
            format!("The verdict file is not followed for {address}, because you chose another verdict here.");
        let remedy = "To follow the file, press \"Take back\" under Verdicts.";
        Problem::new(Severity::Warning, Code::VerdictOverruled, message, remedy)
    });
    files.chain(verdicts).collect()
}
