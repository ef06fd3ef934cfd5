//! `twinform migrate`

use std::path::{Path, PathBuf};

use twinform_core::migrate::{self, Blue, Configuration, Options, Plan};
use twinform_core::source::{Diagnostic, Sources, Workspace, decode, limits};
use twinform_core::{Input, Supplier};

use crate::arguments::{Migrate, MigrateCommand, Planning, Tool, Verify};
use crate::disk::Disk;
use crate::graph::locate;
use crate::schemas::Loaded;
use crate::{Failure, output, report};

pub fn migrate(arguments: &Migrate) -> Result<(), Failure> {
    match &arguments.command {
        Some(MigrateCommand::Verify(arguments)) => verify(arguments),
        None => plan(&arguments.planning),
    }
}

fn plan(arguments: &Planning) -> Result<(), Failure> {
    let (disk, mut loaded) = (Disk::open(Path::new("."))?, Loaded::new(&arguments.reading)?);
    let blue_path = arguments.blue.as_deref().map(locate).transpose()?;
    let blue_file = blue_path.as_deref().filter(|file| migrate::is_inventory(&disk, file));
    let mut read = |path: Option<&PathBuf>, stack: &Option<String>, option: &str| {
        path.map(|path| read_configuration(path, stack.as_deref(), option, &mut loaded)).transpose()
    };
    let blue_input =
        read(arguments.blue.as_ref().filter(|_| blue_file.is_none()), &arguments.blue_stack, "--blue-stack")?;
    let green_input = read(arguments.green.as_ref(), &arguments.green_stack, "--green-stack")?;
    let Some(green) = green_input.as_ref().or(blue_input.as_ref().filter(|_| arguments.copy)).and_then(configuration)
    else {
        let offer = if blue_input.is_some() { ", or --copy to derive green as a copy of blue" } else { "" };
        return Err(Failure::Call(format!("give --green{offer}")));
    };
    let blue = match (blue_input.as_ref().and_then(configuration), blue_file) {
        (Some(configuration), _) => Blue::Configuration(configuration),
        (_, Some(file)) => Blue::File(file),
        _ => Blue::Serving(&arguments.blue_serves),
    };

    let migration = migrate::migrate(&disk, blue, green, &loaded.schemas, &options(arguments, &disk)?)
        .map_err(|it| fail(it, &disk))?;
    report::diagnostics(&migration.warnings, &Sources::default(), &disk);
    let Some(folder) = &arguments.out else { return output::print(&migration.runbook()) };
    output::write_folder(&migration.files, &migration.inputs, &disk.locate_folder(folder)?, arguments.force, &disk)?;
    output::print(&summary(&migration.plan, folder))
}

fn read_configuration(path: &Path, stack: Option<&str>, option: &str, loaded: &mut Loaded) -> Result<Input, Failure> {
    locate(path)?;
    let disk = Disk::open(path)?;
    let mut input = loaded.input(&disk, disk.input(), None)?;
    input.choose_stack(stack)?;
    match input.only_stack(option)? {
        Some(stack) if !input.diagnostics.iter().any(Diagnostic::is_error) => drop(loaded.tree(&disk, &input, stack)?),
        _ => {
            report::diagnostics(&input.diagnostics, &input.sources, &disk);
            return Err(Failure::Input);
        }
    }
    Ok(input)
}

fn configuration(input: &Input) -> Option<Configuration<'_>> {
    Some(Configuration { input, stack: input.stacks.first()? })
}

fn options(arguments: &Planning, disk: &Disk) -> Result<Options, Failure> {
    let (usual, found) = (Options::default(), |file: &Option<PathBuf>| file.as_deref().map(locate).transpose());
    let all_found = |files: &[PathBuf]| files.iter().map(|file| locate(file)).collect::<Result<Vec<_>, _>>();
    let verdicts = arguments
        .verdicts
        .as_deref()
        .map(|file| migrate::read_verdicts(&read_file(file)?).map_err(|it| fail(it, disk)));
    Ok(Options {
        blue_state: found(&arguments.blue_state)?,
        variable_files: all_found(&arguments.var_file)?,
        blue_variable_files: Some(all_found(&arguments.blue_var_file)?).filter(|files| !files.is_empty()),
        workspace: arguments.workspace.clone(),
        include: arguments.include.clone(),
        verdicts: verdicts.transpose()?.unwrap_or_default(),
        copies: arguments.copy,
        steps: arguments.steps.clone(),
        days: arguments.days.unwrap_or(usual.days),
        suffix: arguments.suffix.clone().unwrap_or(usual.suffix),
        uses_terraform: arguments.tool == Tool::Terraform,
        estimates: [found(&arguments.blue_infracost)?, found(&arguments.infracost)?],
        prices: found(&arguments.prices)?,
        disk_root: Some(disk.root()),
    })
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

fn verify(arguments: &Verify) -> Result<(), Failure> {
    let (disk, plan) = (Disk::open(&arguments.path)?, decode(&read_file(&arguments.migration)?).unwrap_or_default());
    let found =
        migrate::verify(&plan, &arguments.run, &disk, disk.input(), arguments.resume).map_err(|it| fail(it, &disk))?;
    output::print(&String::from_iter(
        found.surprises.iter().chain([&found.verdict()]).map(|line| format!("{line}\n")),
    ))?;
    if found.surprises.is_empty() { Ok(()) } else { Err(Failure::Input) }
}

fn read_file(file: &Path) -> Result<Vec<u8>, Failure> {
    let disk = Disk::open(file)?;
    disk.read(disk.input(), limits::RECORD_BYTES)
        .map_err(|cause| Failure::Call(format!("cannot read {}: {cause}", file.display())))
}

fn fail(diagnostic: Diagnostic, disk: &Disk) -> Failure {
    report::diagnostics(&[diagnostic], &Sources::default(), disk);
    Failure::Input
}
