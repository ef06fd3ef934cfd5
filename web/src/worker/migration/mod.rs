//! Plans a migration from the page's files. Where it is not sure what blue is, it asks.

mod findings;

use std::collections::BTreeMap;

use twinform_core::migrate::{self, Blue, Configuration, Migration, Options, Verdict};
use twinform_core::source::{Code, Diagnostic, Sources, Workspace, limits, path};
use twinform_core::{Input, OutputFile, Supplier};

use super::projects::ask_for;
use super::workspace::PageWorkspace;
use super::{Engine, archive, problems, with_bytes};
use crate::downloads::Missing;
use crate::protocol::{
    Archive, BlueChoice, Job, Migrating, Planned, Proposal, Proposed, Response, Side, Slot, is_reserved, shown_name,
};
use findings::Findings;

#[derive(Default)]
pub struct Planner {
    of_others: Findings,
    last: Option<(Job, Vec<OutputFile>)>,
}

enum Stop {
    Missing(Missing),
    Question(String),
    Error(Diagnostic),
}

impl Planner {
    pub fn note_other_files<'a>(&mut self, files: impl Iterator<Item = (&'a str, &'a [u8])>) {
        self.of_others = Findings::default().with(&Vec::from_iter(files));
    }

    fn findings(&self, job: &Job) -> Findings {
        let sources = Vec::from_iter(job.paths());
        self.of_others.clone().with(&Vec::from_iter(sources.iter().map(|(at, it)| (&**at, it.as_bytes()))))
    }
}

impl Engine {
    pub(super) fn propose(&mut self, job: &Job, migrating: &Migrating) -> Result<Response, Missing> {
        let mut proposed = Proposed { private: self.private_archives.clone(), ..Proposed::default() };
        self.planner.last = None;
        let diagnostics = match self.plan(job, migrating, &mut proposed) {
            Ok(Migration { plan, files, scene, warnings, .. }) => {
                let (svg, figures) = scene.draw();
                proposed.planned = Some(Planned { plan, svg: svg.into(), figures }.into());
                self.planner.last = Some((job.clone(), files));
                warnings
            }
            Err(Stop::Missing(missing)) => return Err(missing),
            Err(Stop::Question(question)) => {
                proposed.question = Some(question);
                Vec::new()
            }
            Err(Stop::Error(error)) => vec![error],
        };
        proposed.problems =
            problems::rows(diagnostics.into_iter().map(|it| (false, it)), &Sources::default(), &job.folder);
        if proposed.blue == Some(BlueChoice::Same) {
            proposed.problems.iter_mut().for_each(|problem| problem.is_of_green = true);
        }
        Ok(Response::Proposed(proposed.into()))
    }

    /// What blue is while the user has chosen none.
    pub(super) fn found_blue(&self, job: &Job) -> Option<BlueChoice> {
        let (found, proposal) = (self.planner.findings(job), Proposal::default());
        let workspace = PageWorkspace::new(job, &self.other_files);
        found.blue(&workspace, job, &proposal, &found.candidates(job, &proposal)).ok()
    }

    /// What is settled on the way goes into `proposed`, so that the view can show it even without a plan.
    fn plan(&mut self, job: &Job, migrating: &Migrating, proposed: &mut Proposed) -> Result<Migration, Stop> {
        let (proposal, green_input) = (&migrating.proposal, self.read(job)?);
        let workspace = PageWorkspace::new(job, &self.other_files);
        let found = self.planner.findings(job);
        proposed.candidates = found.candidates(job, proposal);
        proposed.green_side =
            found.side(&green_input, &job.folder, Some(&migrating.stack), migrating.variable_file.clone());
        let blue = proposed
            .blue
            .insert(found.blue(&workspace, job, proposal, &proposed.candidates).map_err(Stop::Question)?)
            .clone();

        let mut lacking = self.lacking(job, &job.folder)?;
        let (home, blue_input) = match &blue {
            BlueChoice::Path(folder) if found.folders.contains(folder) => {
                lacking.extend(self.lacking(job, folder)?);
                let needs = self.needed(&workspace, job, folder)?;
                proposed.needed.extend(needs.files);
                proposed.private.extend(needs.dotenv_files);
                (folder, Some(self.read_folder(&workspace, job, folder)?.0))
            }
            BlueChoice::Path(file) => (&*proposed.needed.push_mut(file.clone()), None),
            _ => (&job.folder.to_string(), None),
        };
        let home = home.clone();
        if let Some(input) = &blue_input {
            let variable_file = proposal.blue_variable_file.clone().or_else(|| {
                let own = migrating.variable_file.as_ref()?;
                let namesake = path::resolve(&home, &path::relative(&job.folder, own));
                namesake.filter(|it| workspace.kind(it).is_some()).or((!is_reserved(&home)).then(|| own.clone()))
            });
            let stack = proposal.blue_stack.as_ref().unwrap_or(&proposed.green_side.stack);
            proposed.blue_side = found.side(
                input,
                &home,
                Some(stack).filter(|it| input.stacks.iter().any(|own| own.name == **it)).map(|it| &**it),
                variable_file,
            );
        }
        proposed.in_use = found.in_use(migrating, &blue, &home).map_err(Stop::Question)?;
        let variable_files = [&proposed.green_side, &proposed.blue_side]
            .map(|it| Vec::from_iter(Some(it.variable_file.clone()).filter(|it| !it.is_empty())));
        let attached = proposed.in_use.iter().filter(|(slot, _)| *slot != Slot::Plan).map(|(_, file)| file);
        let attached = Vec::from_iter(attached.chain(variable_files.iter().flatten()).cloned());
        proposed.needed.extend(attached.iter().cloned());
        // A state that is attached takes the place of the one in blue's folder.
        let has_state = migrating.attachments.iter().any(|(slot, _)| *slot == Slot::State);
        lacking.retain(|file| !file.contains(".tfstate") || !has_state && path::below(file, &home).is_some());
        lacking.extend(attached.iter().filter(|file| self.missing.contains(file)).cloned());
        lacking.dedup();
        ask_for(&lacking, job).map_or(Ok(()), |question| Err(Stop::Question(question)))?;
        if let Some(gone) = attached.iter().find(|file| workspace.kind(file).is_none()) {
            return Err(Stop::Question(format!(
                "{} is gone. Choose another variable file.",
                shown_name(&job.folder, gone)
            )));
        }

        let mut green = configuration("Green", &green_input, &proposed.green_side);
        if let Err(Stop::Error(error)) = &mut green {
            error.is_of_green = true;
        }
        let green = green?;
        let places = Vec::from_iter(proposal.serves.split([',', ' ']).filter(|it| !it.is_empty()).map(str::to_owned));
        let side = match (&blue, &blue_input) {
            (_, Some(input)) => Blue::Configuration(configuration("Blue", input, &proposed.blue_side)?),
            (BlueChoice::Same, _) => Blue::Configuration(green),
            (BlueChoice::Path(file), _) => Blue::File(file),
            (BlueChoice::Serving, _) => Blue::Serving(&places),
        };
        for Configuration { input, stack } in
            [Some(green), if let Blue::Configuration(it) = side { Some(it) } else { None }].into_iter().flatten()
        {
            self.supplier().tree(&workspace, input, stack)?;
        }
        let [variable_files, of_blue] = variable_files;
        let mut options = Options {
            variable_files,
            blue_variable_files: blue_input.is_some().then_some(of_blue),
            copies: blue == BlueChoice::Same,
            ..options(&workspace, job, migrating, &proposed.in_use)?
        };
        let unused = unused_attachments(&workspace, job, migrating, &proposed.in_use);
        let (mut migration, set_aside) =
            migrate::migrate_with_fitting_verdicts(&workspace, side, green, &self.downloads.schemas, &mut options)?;
        migration.warnings.extend(unused);
        proposed.set_aside = set_aside.into_iter().map(|(address, _)| address).collect();
        proposed.check = proposed.in_use.iter().find(|(slot, _)| *slot == Slot::Plan).map(|(_, file)| {
            let runs = workspace.kind(file).map(|_| migrate::verify_each(&migration.plan, &workspace, file));
            let runs = runs.ok_or("The browser does not save a plan. Drop it again.")?;
            runs.map(Vec::from_iter).map_err(|error| format!("{} {}", error.message, error.remedy))
        });
        Ok(migration)
    }

    pub(super) fn pack_migration(&self) -> Result<Archive, String> {
        let (job, files) = self.planner.last.as_ref().ok_or("There is no plan.")?;
        let files = with_bytes(files, &PageWorkspace::new(job, &self.other_files))?;
        Ok(Archive { bytes: archive::pack("migration", &files)?, name: "migration.zip".to_owned() })
    }
}

fn configuration<'a>(title: &str, input: &'a Input, side: &Side) -> Result<Configuration<'a>, Stop> {
    match input.stacks.iter().find(|stack| stack.name == side.stack) {
        Some(stack) => Ok(Configuration { input, stack }),
        None if input.stacks.is_empty() => {
            let cause = input.diagnostics.iter().find(|it| it.is_error()).map(|it| it.shown(&input.sources));
            let code = cause.as_ref().map_or(Code::NoConfiguration, |it| it.code);
            let (message, remedy) = cause.map(|it| (it.message, it.remedy)).unwrap_or_default();
            Err(Diagnostic::error(code, None, format!("{title} cannot be read: {message}"), remedy).into())
        }
        None => Err(Stop::Question(format!("{title} has several stacks. Choose the one that runs today."))),
    }
}

fn verdicts_in(workspace: &dyn Workspace, in_use: &[(Slot, String)]) -> Result<BTreeMap<String, Verdict>, Diagnostic> {
    let file = in_use.iter().find(|(slot, _)| *slot == Slot::Verdicts);
    let stored = file.and_then(|(_, file)| workspace.read(file, limits::MODULE_BYTES).ok());
    stored.map_or(Ok(BTreeMap::new()), |bytes| migrate::read_verdicts(&bytes))
}

/// A warning for each attachment, and each verdict of one, that has no effect.
fn unused_attachments(
    workspace: &dyn Workspace,
    job: &Job,
    migrating: &Migrating,
    in_use: &[(Slot, String)],
) -> Vec<Diagnostic> {
    let is_unused = |it: &&(Slot, String)| {
        let is_blue = migrating.proposal.blue == Some(BlueChoice::Path(it.1.clone()));
        it.0 != Slot::Record && !is_blue && !in_use.contains(it)
    };
    let files = migrating.attachments.iter().filter(is_unused).map(|(_, file)| {
        let message = format!("{} is not used with this blue.", shown_name(&job.folder, file));
        Diagnostic::warning(
            Code::UnusedAttachment,
            None,
            message,
            "A state goes with a configuration, and a listing with a template.",
        )
    });
    let chosen = &migrating.proposal.verdicts;
    let mut overruled = verdicts_in(workspace, in_use).unwrap_or_default();
    overruled.retain(|address, verdict| chosen.get(address).is_some_and(|it| it != verdict));
    let verdicts = overruled.keys().map(|address| {
        let message = format!("The verdict file is not followed for {address}, since you chose another verdict here.");
        Diagnostic::warning(
            Code::VerdictOverruled,
            None,
            message,
            "To follow the file, press \"Take back\" under Verdicts.",
        )
    });
    files.chain(verdicts).collect()
}

fn options(
    workspace: &dyn Workspace,
    job: &Job,
    migrating: &Migrating,
    in_use: &[(Slot, String)],
) -> Result<Options, Diagnostic> {
    let proposal = &migrating.proposal;
    let file = |wanted: Slot| in_use.iter().find(|(slot, _)| *slot == wanted).map(|(_, file)| file.clone());
    let mut verdicts = verdicts_in(workspace, in_use)?;
    verdicts.extend(proposal.verdicts.clone());
    let steps = proposal.steps.split([',', ' ', '%']).filter(|word| !word.is_empty());
    let no_days =
        || Diagnostic::error(Code::InvalidDays, None, "The days must be a whole number from 0.", "Write them as: 7");
    Ok(Options {
        blue_state: file(Slot::State).or(file(Slot::Listing)),
        workspace: Some(migrating.workspace.trim().to_owned()).filter(|name| !name.is_empty()),
        include: job.settings.globs(),
        verdicts,
        // The core refuses a 0, and says what is wanted.
        steps: steps.map(|word| word.parse().unwrap_or_default()).collect(),
        days: proposal.days.ok_or_else(no_days)?,
        uses_terraform: proposal.uses_terraform,
        estimates: [file(Slot::BlueEstimate), file(Slot::GreenEstimate)],
        prices: file(Slot::Prices),
        ..Options::default()
    })
}

impl From<Missing> for Stop {
    fn from(missing: Missing) -> Self {
        Self::Missing(missing)
    }
}

impl From<Diagnostic> for Stop {
    fn from(error: Diagnostic) -> Self {
        Self::Error(error)
    }
}
