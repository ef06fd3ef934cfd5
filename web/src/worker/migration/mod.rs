//! Plans a migration from the page's files. Where it is not sure what blue is, it asks.

mod file_index;
mod request;

use twinform_core::api::{self, Error, MigrateResponse, OutputFiles, Problem, Session, Workspace, path};

use super::files::Files;
use super::projects::{ask_for, needed, unsaved_files};
use super::{archive, problems};
use crate::protocol::{
    Archive, BlueChoice, Job, MigrationOptions, MigrationPlan, MigrationQuery, MigrationReport, Response, Side, Slot,
    is_reserved, shown_name,
};
use file_index::FileIndex;

#[derive(Default)]
pub struct Planner {
    other_files: FileIndex,
    last: Option<(Job, OutputFiles)>,
}

/// Why there is no request for the core yet.
enum Stop {
    Core(Error),
    Question(String),
    Problem(Box<Problem>),
}

impl Planner {
    pub fn note_other_files(&mut self, others: &[(&str, &[u8])]) {
        self.other_files = FileIndex::default().with(others);
    }

    pub fn plan_migration(
        &mut self,
        session: &mut Session,
        files: &Files,
        job: &Job,
        query: &MigrationQuery,
    ) -> Result<Response, Error> {
        let mut report = MigrationReport { private: files.private_archives.clone(), ..MigrationReport::default() };
        self.last = None;
        let (workspace, found) = (files.workspace(job), self.index(job));
        let resolved = resolve_inputs(session, files, &found, job, query, &mut report);
        match resolved.and_then(|blue| request::new(job, query, &blue, &report).map_err(Stop::Problem)) {
            Ok(request) => {
                let response = api::migrate(session, &workspace, &request)?;
                self.last = describe(response, &workspace, job, query, &mut report).map(|output| (job.clone(), output));
            }
            Err(Stop::Core(error)) => return Err(error),
            Err(Stop::Question(question)) => report.question = Some(question),
            Err(Stop::Problem(problem)) => report.problems = problems::rows(vec![*problem]),
        }
        Ok(Response::Planned(report.into()))
    }

    /// What blue is while the user has chosen none.
    pub fn found_blue(&self, files: &Files, job: &Job) -> Option<BlueChoice> {
        let (found, options) = (self.index(job), MigrationOptions::default());
        found.blue(&files.workspace(job), job, &options, &found.candidates(job, &options)).ok()
    }

    /// The zip of the migration that was last planned.
    pub fn pack(&self, files: &Files) -> Result<Archive, String> {
        let (job, output) = self.last.as_ref().ok_or("There is no plan.")?;
        let bytes = archive::pack("migration", &output.with_bytes(&files.workspace(job))?)?;
        Ok(Archive { bytes, name: "migration.zip".to_owned() })
    }

    fn index(&self, job: &Job) -> FileIndex {
        let sources = Vec::from_iter(job.paths());
        self.other_files.clone().with(&Vec::from_iter(sources.iter().map(|(path, text)| (&**path, text.as_bytes()))))
    }
}

/// Finds blue, the stacks and the attachments. They go into `report`, so that the view can show them without a plan.
fn resolve_inputs(
    session: &mut Session,
    files: &Files,
    found: &FileIndex,
    job: &Job,
    query: &MigrationQuery,
    report: &mut MigrationReport,
) -> Result<BlueChoice, Stop> {
    let (options, workspace, reading) = (&query.options, files.workspace(job), job.environment.clone().into());
    let green_stacks = api::stack_names(session, &workspace, &job.folder, &reading)?;
    report.candidates = found.candidates(job, options);
    report.green_side = found.side(green_stacks, &job.folder, Some(&query.stack), query.variable_file.clone());
    let blue = found.blue(&workspace, job, options, &report.candidates).map_err(Stop::Question)?;
    report.blue = Some(blue.clone());

    let mut lost = unsaved_files(session, files, job, &job.folder)?;
    let home = if let BlueChoice::Path(path) = &blue { path.as_str() } else { &job.folder };
    match &blue {
        BlueChoice::Path(folder) if found.folders.contains(folder) => {
            lost.extend(unsaved_files(session, files, job, folder)?);
            let needs = needed(session, &workspace, job, folder)?;
            report.needed.extend(needs.files);
            report.private.extend(needs.dotenv_files);
            let stacks = api::stack_names(session, &workspace, folder, &reading)?;
            let stack = Some(options.blue_stack.as_ref().unwrap_or(&report.green_side.stack));
            let stack = stack.filter(|name| stacks.contains(name)).map(String::as_str);
            report.blue_side = found.side(stacks, folder, stack, blue_variable_file(&workspace, job, query, folder));
        }
        BlueChoice::Path(file) => report.needed.push(file.clone()),
        BlueChoice::Same | BlueChoice::Serving => {}
    }
    report.in_use = found.in_use(query, &blue, home).map_err(Stop::Question)?;

    let attached = report.in_use.iter().filter(|(slot, _)| *slot != Slot::Plan).map(|(_, file)| file);
    let variable_files = [&report.green_side, &report.blue_side].into_iter().filter_map(Side::chosen_variable_file);
    let attached = Vec::from_iter(attached.chain(variable_files).cloned());
    report.needed.extend(attached.iter().cloned());
    // A state that is attached replaces the one in blue's folder.
    let has_state = query.attachments.iter().any(|(slot, _)| *slot == Slot::State);
    lost.retain(|file| !file.contains(".tfstate") || !has_state && path::below(file, home).is_some());
    lost.extend(attached.iter().filter(|file| files.missing.contains(file)).cloned());
    lost.dedup();
    let gone = attached.iter().find(|file| workspace.kind(file).is_none());
    let question = ask_for(&lost, job)
        .or(gone
            .map(|file| format!("{} no longer exists. Choose another variable file.", shown_name(&job.folder, file))))
        .or((report.blue_side.stacks.len() > 1 && report.blue_side.stack.is_empty())
            .then(|| "Blue has several stacks. Choose the one that runs today.".to_owned()));
    question.map_or(Ok(blue), |question| Err(Stop::Question(question)))
}

/// By default, it is the file in blue's folder that has the name of green's.
fn blue_variable_file(
    workspace: &dyn Workspace,
    job: &Job,
    query: &MigrationQuery,
    blue_folder: &str,
) -> Option<String> {
    query.options.blue_variable_file.clone().or_else(|| {
        let of_green = query.variable_file.as_ref()?;
        let same_name = path::resolve(blue_folder, &path::relative(&job.folder, of_green));
        same_name
            .filter(|file| workspace.kind(file).is_some())
            .or((!is_reserved(blue_folder)).then(|| of_green.clone()))
    })
}

/// Puts the core's response into `report`, and returns the files if there is a plan.
fn describe(
    response: MigrateResponse,
    workspace: &dyn Workspace,
    job: &Job,
    query: &MigrationQuery,
    report: &mut MigrationReport,
) -> Option<OutputFiles> {
    let mut found = match response.unreadable {
        Some(side) => Vec::from_iter(
            response.problems.iter().find(|problem| problem.is_error()).map(|problem| of_side(side, problem)),
        ),
        None => response.problems,
    };
    let planned = response.plan.zip(response.scene);
    if planned.is_some() {
        found.extend(request::unused_attachments(workspace, job, query, report));
    }
    report.problems = problems::rows(api::gravest_first(found));
    if report.blue == Some(BlueChoice::Same) {
        report.problems.iter_mut().for_each(|problem| problem.is_of_green = true);
    }
    let (plan, scene) = planned?;
    report.set_aside = response.set_aside;
    report.check = report.file_in(Slot::Plan).map(|file| {
        workspace.kind(file).ok_or("The browser does not save a plan. Drop it again.")?;
        let runs = api::verify_each_run(workspace, &plan, file);
        runs.map(Vec::from_iter).map_err(|error| format!("{} {}", error.message, error.remedy))
    });
    let (svg, figures) = scene.draw();
    report.planned = Some(MigrationPlan { plan, svg: svg.into(), figures }.into());
    Some(response.output)
}

/// The editor does not show blue's files, so the message names the side and the place.
fn of_side(side: api::Side, error: &Problem) -> Problem {
    let title = if side == api::Side::Green { "Green" } else { "Blue" };
    let message = match error.location() {
        Some(at) => format!("{title}, {}:{}: {}", path::file_name(&at.path), at.start.line, error.message),
        None => format!("{title} cannot be read: {}", error.message),
    };
    let mut problem = Problem::new(error.severity, error.code, message, &error.remedy);
    problem.is_of_green = side == api::Side::Green;
    problem
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Core(error)
    }
}
