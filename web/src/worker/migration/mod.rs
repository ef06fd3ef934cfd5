//! Plans a migration from the page's files. Where it is not sure what blue is, it asks.

mod findings;
mod request;

use twinform_core::api::{self, Error, MigrateResponse, OutputFiles, Problem, Session, Workspace, path};

use super::files::Files;
use super::projects::{ask_for, lacking, needed};
use super::{archive, problems};
use crate::protocol::{
    Archive, BlueChoice, Job, Migrating, Planned, Proposal, Proposed, Response, Side, Slot, is_reserved, shown_name,
};
use findings::Findings;

#[derive(Default)]
pub struct Planner {
    of_others: Findings,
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
        self.of_others = Findings::default().with(others);
    }

    pub fn propose(
        &mut self,
        session: &mut Session,
        files: &Files,
        job: &Job,
        migrating: &Migrating,
    ) -> Result<Response, Error> {
        let mut proposed = Proposed { private: files.private_archives.clone(), ..Proposed::default() };
        self.last = None;
        let (workspace, found) = (files.workspace(job), self.findings(job));
        let settled = settle(session, files, &found, job, migrating, &mut proposed);
        match settled.and_then(|blue| request::new(job, migrating, &blue, &proposed).map_err(Stop::Problem)) {
            Ok(request) => {
                let response = api::migrate(session, &workspace, &request)?;
                self.last = describe(response, &workspace, job, migrating, &mut proposed).map(|it| (job.clone(), it));
            }
            Err(Stop::Core(error)) => return Err(error),
            Err(Stop::Question(question)) => proposed.question = Some(question),
            Err(Stop::Problem(problem)) => proposed.problems = problems::rows(vec![*problem]),
        }
        Ok(Response::Proposed(proposed.into()))
    }

    /// What blue is while the user has chosen none.
    pub fn found_blue(&self, files: &Files, job: &Job) -> Option<BlueChoice> {
        let (found, proposal) = (self.findings(job), Proposal::default());
        found.blue(&files.workspace(job), job, &proposal, &found.candidates(job, &proposal)).ok()
    }

    /// The zip of the migration that was last planned.
    pub fn pack(&self, files: &Files) -> Result<Archive, String> {
        let (job, output) = self.last.as_ref().ok_or("There is no plan.")?;
        let bytes = archive::pack("migration", &output.with_bytes(&files.workspace(job))?)?;
        Ok(Archive { bytes, name: "migration.zip".to_owned() })
    }

    fn findings(&self, job: &Job) -> Findings {
        let sources = Vec::from_iter(job.paths());
        self.of_others.clone().with(&Vec::from_iter(sources.iter().map(|(at, it)| (&**at, it.as_bytes()))))
    }
}

/// Finds blue, the stacks and the attachments. They go into `proposed`, so that the view can show them without a plan.
fn settle(
    session: &mut Session,
    files: &Files,
    found: &Findings,
    job: &Job,
    migrating: &Migrating,
    proposed: &mut Proposed,
) -> Result<BlueChoice, Stop> {
    let (proposal, workspace, reading) = (&migrating.proposal, files.workspace(job), job.environment.clone().into());
    let green_stacks = api::stack_names(session, &workspace, &job.folder, &reading)?;
    proposed.candidates = found.candidates(job, proposal);
    proposed.green_side =
        found.side(green_stacks, &job.folder, Some(&migrating.stack), migrating.variable_file.clone());
    let blue = found.blue(&workspace, job, proposal, &proposed.candidates).map_err(Stop::Question)?;
    proposed.blue = Some(blue.clone());

    let mut lost = lacking(session, files, job, &job.folder)?;
    let home = if let BlueChoice::Path(place) = &blue { place.as_str() } else { &job.folder };
    match &blue {
        BlueChoice::Path(folder) if found.folders.contains(folder) => {
            lost.extend(lacking(session, files, job, folder)?);
            let needs = needed(session, &workspace, job, folder)?;
            proposed.needed.extend(needs.files);
            proposed.private.extend(needs.dotenv_files);
            let stacks = api::stack_names(session, &workspace, folder, &reading)?;
            let stack = Some(proposal.blue_stack.as_ref().unwrap_or(&proposed.green_side.stack));
            let stack = stack.filter(|name| stacks.contains(name)).map(String::as_str);
            proposed.blue_side =
                found.side(stacks, folder, stack, blue_variable_file(&workspace, job, migrating, folder));
        }
        BlueChoice::Path(file) => proposed.needed.push(file.clone()),
        BlueChoice::Same | BlueChoice::Serving => {}
    }
    proposed.in_use = found.in_use(migrating, &blue, home).map_err(Stop::Question)?;

    let attached = proposed.in_use.iter().filter(|(slot, _)| *slot != Slot::Plan).map(|(_, file)| file);
    let variable_files = [&proposed.green_side, &proposed.blue_side].into_iter().filter_map(Side::chosen_variable_file);
    let attached = Vec::from_iter(attached.chain(variable_files).cloned());
    proposed.needed.extend(attached.iter().cloned());
    // A state that is attached replaces the one in blue's folder.
    let has_state = migrating.attachments.iter().any(|(slot, _)| *slot == Slot::State);
    lost.retain(|file| !file.contains(".tfstate") || !has_state && path::below(file, home).is_some());
    lost.extend(attached.iter().filter(|file| files.missing.contains(file)).cloned());
    lost.dedup();
    let gone = attached.iter().find(|file| workspace.kind(file).is_none());
    let question = ask_for(&lost, job)
        .or(gone.map(|file| format!("{} is gone. Choose another variable file.", shown_name(&job.folder, file))))
        .or((proposed.blue_side.stacks.len() > 1 && proposed.blue_side.stack.is_empty())
            .then(|| "Blue has several stacks. Choose the one that runs today.".to_owned()));
    question.map_or(Ok(blue), |question| Err(Stop::Question(question)))
}

/// By default, it is the file in blue's folder that has the name of green's.
fn blue_variable_file(
    workspace: &dyn Workspace,
    job: &Job,
    migrating: &Migrating,
    blue_folder: &str,
) -> Option<String> {
    migrating.proposal.blue_variable_file.clone().or_else(|| {
        let of_green = migrating.variable_file.as_ref()?;
        let same_name = path::resolve(blue_folder, &path::relative(&job.folder, of_green));
        same_name
            .filter(|file| workspace.kind(file).is_some())
            .or((!is_reserved(blue_folder)).then(|| of_green.clone()))
    })
}

/// Puts the core's response into `proposed`, and returns the files if there is a plan.
fn describe(
    response: MigrateResponse,
    workspace: &dyn Workspace,
    job: &Job,
    migrating: &Migrating,
    proposed: &mut Proposed,
) -> Option<OutputFiles> {
    let mut found = match response.unreadable {
        Some(side) => Vec::from_iter(response.problems.iter().find(|it| it.is_error()).map(|it| of_side(side, it))),
        None => response.problems,
    };
    let planned = response.plan.zip(response.scene);
    if planned.is_some() {
        found.extend(request::unused_attachments(workspace, job, migrating, proposed));
    }
    proposed.problems = problems::rows(api::gravest_first(found));
    if proposed.blue == Some(BlueChoice::Same) {
        proposed.problems.iter_mut().for_each(|problem| problem.is_of_green = true);
    }
    let (plan, scene) = planned?;
    proposed.set_aside = response.set_aside;
    proposed.check = proposed.file_in(Slot::Plan).map(|file| {
        workspace.kind(file).ok_or("The browser does not save a plan. Drop it again.")?;
        let runs = api::verify_each_run(workspace, &plan, file);
        runs.map(Vec::from_iter).map_err(|error| format!("{} {}", error.message, error.remedy))
    });
    let (svg, figures) = scene.draw();
    proposed.planned = Some(Planned { plan, svg: svg.into(), figures }.into());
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
