//! `twinform migrate`

use std::path::Path;

use twinform_core::api::plan::Plan;
use twinform_core::api::{self, MigrateRequest, Request, VerifyRequest};

use crate::arguments::{Migrate, MigrateCommand, Planning, Verify};
use crate::disk::Disk;
use crate::failure::Failure;
use crate::{output, report, session};

pub fn migrate(arguments: Migrate) -> Result<(), Failure> {
    match arguments.command {
        Some(MigrateCommand::Verify(arguments)) => verify(arguments),
        None => plan(arguments.planning),
    }
}

fn plan(arguments: Planning) -> Result<(), Failure> {
    let mut request = MigrateRequest {
        reading: arguments.reading.options()?,
        blue: arguments.blue,
        blue_state: arguments.blue_state,
        blue_serves: Some(arguments.blue_serves).filter(|places| !places.is_empty()),
        blue_stack: arguments.blue_stack,
        green: arguments.green,
        green_stack: arguments.green_stack,
        copy: arguments.copy,
        include: arguments.include,
        var_files: arguments.var_file,
        blue_var_files: Some(arguments.blue_var_file).filter(|files| !files.is_empty()),
        workspace: arguments.workspace,
        verdicts: Default::default(),
        verdict_file: arguments.verdicts,
        steps: arguments.steps,
        days: arguments.days,
        suffix: arguments.suffix,
        tool: arguments.tool,
        infracost: arguments.infracost,
        blue_infracost: arguments.blue_infracost,
        prices: arguments.prices,
        disk_root: None,
        sets_unfit_verdicts_aside: false,
    };
    let disk = Disk::open_without_pipe(request.paths_mut())?;
    request.disk_root = Some(disk.root());

    let response = api::migrate(&mut session::new(&arguments.reading.schema)?, &disk, &request)?;
    report::problems(&response.problems);
    let (plan, runbook) = response.plan.zip(response.runbook).ok_or(Failure::Input)?;
    let Some(folder) = &arguments.out else { return output::print(&runbook) };
    output::write_folder(&response.output, &disk.locate_folder(folder)?, arguments.force, &disk)?;
    output::print(&summary(&plan, folder))
}

fn summary(plan: &Plan, folder: &Path) -> String {
    let phases = plan.phases(plan.recommended);
    let runnable = phases.iter().filter(|phase| phase.is_runnable).count();
    let (strategy, runbook) = (plan.recommended.title().to_lowercase(), folder.join("RUNBOOK.md"));
    format!(
        "Recommended: {strategy}. {runnable} of its {} phases run as they are. Read {}.\n",
        phases.len(),
        runbook.display()
    )
}

fn verify(Verify { path, run, migration, resume }: Verify) -> Result<(), Failure> {
    let mut request = VerifyRequest { path, run, migration, resume };
    let response = api::verify(&Disk::open(request.paths_mut())?, &request)?;
    report::problems(&response.problems);
    let lines = response.surprises.iter().chain(&response.summary);
    output::print(&String::from_iter(lines.map(|line| format!("{line}\n"))))?;
    Failure::unless(response.as_expected)
}
