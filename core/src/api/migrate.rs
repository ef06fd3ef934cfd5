//! Plans a migration from blue, which runs today, to green.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::options::{InputOptions, ReadOptions, Request, by_name_or_default};
use super::output::OutputFiles;
use super::problem::{Problem, problems};
use super::session::{Error, Result, Session, environment, has_errors, only_stack};
use crate::graph::Settings;
use crate::input::Input;
use crate::migrate::{self, Blue, Configuration, Options, Plan, Scene, Verdict};
use crate::source::{Diagnostic, OptionValue, Workspace, limits};
use crate::synth::Environment;

#[derive(Debug, Default, Clone, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct MigrateRequest {
    #[serde(flatten)]
    pub reading: ReadOptions,
    /// The path of what runs today: a configuration, a state or a CloudFormation template.
    pub blue: Option<String>,
    /// The path of blue's state. For a template, it is the output of `aws cloudformation describe-stack-resources`.
    pub blue_state: Option<String>,
    /// In place of `blue`: the DNS name, or the addresses, that serve today.
    pub blue_serves: Option<Vec<String>>,
    /// Take only this stack of blue.
    pub blue_stack: Option<String>,
    /// The path of the configuration that replaces blue. With `copy`, leave it out or give blue's path.
    pub green: Option<String>,
    /// Take only this stack of green.
    pub green_stack: Option<String>,
    /// Build green's compute anew, even where it is the same as blue's.
    pub copy: bool,
    /// Globs for more files to copy, from the folder of each configuration.
    pub include: Vec<String>,
    /// The paths of `.tfvars` files for both configurations.
    pub var_files: Vec<String>,
    /// The paths of `.tfvars` files for blue, in place of `varFiles`.
    pub blue_var_files: Option<Vec<String>>,
    /// Terraform's workspace, for both configurations.
    pub workspace: Option<String>,
    /// Your own verdicts, by the address of an instance, a block or a module. They override those in `verdictFile`.
    #[cfg_attr(test, ts(type = "Record<string, Verdict>"))]
    pub verdicts: BTreeMap<String, Verdict>,
    /// The path of a verdict file, as `--verdicts` takes it.
    pub verdict_file: Option<String>,
    /// The percentages of the traffic that green gets, step by step. By default, they are 10, 50 and 100.
    pub steps: Vec<u8>,
    /// The number of days for which blue and green both run. By default, it is 7.
    pub days: Option<u32>,
    /// The suffix for green's names that must be unique. By default, it is `green`.
    pub suffix: Option<String>,
    /// The program that the runbook calls. By default, it is `tofu`.
    #[serde(deserialize_with = "by_name_or_default")]
    pub tool: Tool,
    /// The path of Infracost's JSON for green.
    pub infracost: Option<String>,
    /// The path of Infracost's JSON for blue.
    pub blue_infracost: Option<String>,
    /// The path of a table of prices, in the form of the `prices.csv` that a migration writes. Infracost overrides it.
    pub prices: Option<String>,
    /// The prefix that makes a workspace path absolute, if the workspace is the disk where the plan will run.
    #[serde(skip)]
    pub disk_root: Option<String>,
    /// Set a verdict aside if an edit has made it invalid. Otherwise, such a verdict is an error.
    #[serde(skip)]
    pub sets_unfit_verdicts_aside: bool,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename_all = "lowercase"))]
pub enum Tool {
    #[default]
    Tofu,
    Terraform,
}

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct MigrateResponse {
    /// What `plan.json` holds, or `null` after an error.
    #[cfg_attr(test, ts(type = "Record<string, unknown> | null"))]
    pub plan: Option<Plan>,
    /// The runbook in Markdown, or `null` after an error.
    pub runbook: Option<String>,
    pub problems: Vec<Problem>,
    #[serde(skip)]
    pub output: OutputFiles,
    /// The picture of the phases.
    #[serde(skip)]
    pub scene: Option<Scene>,
    /// The addresses whose verdicts were set aside.
    #[serde(skip)]
    pub set_aside: Vec<String>,
    /// The side whose configuration has errors. The problems are then those of that configuration.
    #[serde(skip)]
    pub unreadable: Option<Side>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Blue,
    Green,
}

pub fn migrate(session: &mut Session, workspace: &dyn Workspace, request: &MigrateRequest) -> Result<MigrateResponse> {
    check_combination(session, request)?;
    let environment = environment(workspace, &request.reading)?;
    let blue_file = request.blue.as_deref().filter(|file| migrate::is_inventory(workspace, file));
    let mut read = |path: Option<&str>, stack: &Option<String>, option: &str| {
        path.map(|path| read_side(session, workspace, path, stack, option, &environment)).transpose()
    };
    let blue_input = read(request.blue.as_deref().filter(|_| blue_file.is_none()), &request.blue_stack, "blueStack")?;
    let green_input = read(request.green.as_deref(), &request.green_stack, "greenStack")?;
    for (side, input) in [(Side::Blue, &blue_input), (Side::Green, &green_input)] {
        if let Some(input) = input.as_ref().filter(|input| configuration(input).is_none()) {
            let problems = problems(&input.diagnostics, &input.sources, workspace);
            return Ok(MigrateResponse { problems, unreadable: Some(side), ..MigrateResponse::default() });
        }
    }

    let blue_configuration = blue_input.as_deref().and_then(configuration);
    let green = green_input.as_deref().and_then(configuration).or(blue_configuration.filter(|_| request.copy));
    let green = green.ok_or_else(|| {
        let offer =
            blue_configuration.map(|_| format!(", or {} to derive green as a copy of blue", session.option("copy")));
        Error::WrongCall(format!("give {}{}", session.option("green"), offer.unwrap_or_default()))
    })?;
    let blue = match (blue_configuration, blue_file, &request.blue_serves) {
        (Some(configuration), ..) => Blue::Configuration(configuration),
        (None, Some(file), _) => Blue::File(file),
        (None, None, Some(places)) => Blue::Serving(places),
        (None, None, None) => {
            return Err(Error::WrongCall(format!(
                "give {} or {}",
                session.option("blue"),
                session.option("blueServes")
            )));
        }
    };
    let verdict_file = request.verdict_file.as_deref().map(|file| read_file(workspace, file)).transpose()?;
    let planned = options(request, verdict_file.as_deref()).and_then(|mut options| {
        if request.sets_unfit_verdicts_aside {
            migrate::migrate_with_fitting_verdicts(workspace, blue, green, &session.schemas, &mut options)
        } else {
            Ok((migrate::migrate(workspace, blue, green, &session.schemas, &options)?, Vec::new()))
        }
    });
    Ok(match planned {
        Ok((migration, set_aside)) => MigrateResponse {
            runbook: Some(migration.runbook()),
            plan: Some(migration.plan),
            problems: migration.warnings.into_iter().map(Problem::of_unplaced).collect(),
            output: OutputFiles { files: migration.files, inputs: migration.inputs },
            scene: Some(migration.scene),
            set_aside: set_aside.into_iter().map(|(address, _)| address).collect(),
            unreadable: None,
        },
        Err(error) => MigrateResponse { problems: vec![Problem::of_unplaced(error)], ..MigrateResponse::default() },
    })
}

/// The stacks that a user can choose from for one side.
pub fn stack_names(
    session: &mut Session,
    workspace: &dyn Workspace,
    path: &str,
    reading: &ReadOptions,
) -> Result<Vec<String>> {
    let input = session.read(workspace, path, None, &environment(workspace, reading)?)?.input;
    Ok(input.stacks.iter().map(|stack| stack.name.clone()).collect())
}

pub fn read_verdicts(bytes: &[u8]) -> std::result::Result<BTreeMap<String, Verdict>, Box<Problem>> {
    migrate::read_verdicts(bytes).map_err(|error| Problem::of_unplaced(error).into())
}

pub fn default_days() -> u32 {
    Options::default().days
}

pub(super) fn read_file(workspace: &dyn Workspace, file: &str) -> Result<Vec<u8>> {
    let read = workspace.read(file, limits::RECORD_BYTES);
    read.map_err(|cause| Error::WrongCall(format!("cannot read {}: {cause}", workspace.display_path(file))))
}

fn check_combination(session: &Session, request: &MigrateRequest) -> Result<()> {
    let [blue, state, serves, green, copy] =
        ["blue", "blueState", "blueServes", "green", "copy"].map(|name| session.option(name));
    Err(Error::WrongCall(match &request.blue {
        Some(_) if request.blue_serves.as_ref().is_some_and(|places| !places.is_empty()) => {
            format!("give {blue} or {serves}, and not both")
        }
        None if request.blue_state.is_some() => format!("{state} needs {blue}"),
        _ if request.copy && request.green.is_some() && request.green != request.blue => {
            format!("{copy} takes blue's configuration as green, so leave out {green}")
        }
        _ => return Ok(()),
    }))
}

fn read_side(
    session: &mut Session,
    workspace: &dyn Workspace,
    path: &str,
    stack: &Option<String>,
    stack_option: &str,
    environment: &Environment,
) -> Result<Rc<Input>> {
    let options = InputOptions { path: path.to_owned(), stack: stack.clone(), from: None };
    let input = session.read_chosen(workspace, &options, environment)?.input;
    if let Some(stack) = only_stack(&input, &session.option(stack_option))?.filter(|_| !has_errors(&input)) {
        session.read_modules(workspace, &input, stack, &Settings::default())?;
    }
    Ok(input)
}

fn configuration(input: &Input) -> Option<Configuration<'_>> {
    input.stacks.first().filter(|_| !has_errors(input)).map(|stack| Configuration { input, stack })
}

fn options(request: &MigrateRequest, verdict_file: Option<&[u8]>) -> std::result::Result<Options, Diagnostic> {
    let (request, usual) = (request.clone(), Options::default());
    let mut verdicts = verdict_file.map(migrate::read_verdicts).transpose()?.unwrap_or_default();
    verdicts.extend(request.verdicts);
    Ok(Options {
        blue_state: request.blue_state,
        variable_files: request.var_files,
        blue_variable_files: request.blue_var_files,
        workspace: request.workspace,
        include: request.include,
        verdicts,
        copies: request.copy,
        steps: request.steps,
        days: request.days.unwrap_or(usual.days),
        suffix: request.suffix.unwrap_or(usual.suffix),
        uses_terraform: request.tool == Tool::Terraform,
        estimates: [request.blue_infracost, request.infracost],
        prices: request.prices,
        disk_root: request.disk_root,
    })
}

impl Request for MigrateRequest {
    fn paths_mut(&mut self) -> Vec<&mut String> {
        let single = [
            &mut self.blue,
            &mut self.green,
            &mut self.blue_state,
            &mut self.verdict_file,
            &mut self.infracost,
            &mut self.blue_infracost,
            &mut self.prices,
        ];
        let lists = [&mut self.reading.env_files, &mut self.var_files].into_iter().chain(&mut self.blue_var_files);
        single.into_iter().flatten().chain(lists.flatten()).collect()
    }
}

impl OptionValue for Tool {
    const ALL: &[Self] = &[Self::Tofu, Self::Terraform];

    fn name(self) -> &'static str {
        match self {
            Self::Tofu => "tofu",
            Self::Terraform => "terraform",
        }
    }
}
