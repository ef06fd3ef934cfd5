//! Checks a job's source, and draws its graph.

use twinform_core::api::files::{is_record, is_variable_file, is_variable_file_by_default};
use twinform_core::api::{DrawOptions, Error, ExploreRequest, Explorer, GraphFormat, Session, ValueOptions, path};

use super::files::Files;
use super::problems;
use crate::protocol::{Format, GraphChoices, GraphQuery, GraphReport, Job, RESERVED_FOLDER, Response};

#[derive(Default)]
pub struct GraphView {
    explorer: Explorer,
    /// The variable files among the other files.
    variable_files: Vec<String>,
    /// The states and plans among the other files.
    records: Vec<String>,
    /// The job whose graph was last drawn.
    drawn: Job,
}

impl GraphView {
    pub fn note_other_files(&mut self, others: &[(&str, &[u8])]) {
        (self.variable_files, self.records) = Default::default();
        for &(file, bytes) in others {
            self.variable_files.extend((is_variable_file(file) && !is_attached(file)).then(|| file.to_owned()));
            self.records.extend(is_record(file, bytes).then(|| file.to_owned()));
        }
    }

    pub fn explore(
        &mut self,
        session: &mut Session,
        files: &Files,
        job: &Job,
        query: &GraphQuery,
    ) -> Result<Response, Error> {
        let variable_files = self.variable_files(job);
        let request = self.request(job, query, &variable_files);
        let response = self.explorer.explore(session, &files.workspace(job), &request)?;
        if query.is_drawn {
            self.drawn = job.clone();
        }
        let named = |file: String| {
            let name =
                if is_attached(&file) { path::file_name(&file).into() } else { path::relative(&job.folder, &file) };
            (file, name)
        };
        let choices = GraphChoices {
            stacks: response.stacks.into_iter().map(Into::into).collect(),
            variable_files: variable_files.into_iter().map(named).collect(),
            records: self.records.iter().cloned().map(named).collect(),
            is_evaluated: response.is_evaluated,
        };
        Ok(Response::Explored(Box::new(GraphReport {
            problems: problems::rows(response.problems),
            requires: response.requires,
            choices,
            is_stale: response.is_stale,
            mismatch: response.mismatch,
            drawing: response.drawing,
            answers: response.answers,
            selected: response.selected,
            found: response.found,
        })))
    }

    pub fn export(&self, files: &Files, format: Format) -> Option<String> {
        let format = match format {
            Format::Svg | Format::Png => GraphFormat::Svg,
            Format::Mermaid => GraphFormat::Mermaid,
            Format::Dot => GraphFormat::Dot,
            Format::Json => GraphFormat::Json,
        };
        self.explorer.export(&files.workspace(&self.drawn), format)
    }

    /// A selected variable file, state or plan is ignored if the file no longer exists.
    fn request(&self, job: &Job, query: &GraphQuery, variable_files: &[String]) -> ExploreRequest {
        let is_pasted =
            |(file, text): &(String, &str)| path::parent(file) == &*job.folder && is_record(file, text.as_bytes());
        let chosen = query.record.clone().filter(|file| self.records.contains(file));
        let plan = chosen.or_else(|| job.paths().find(is_pasted).map(|(file, _)| file)).filter(|_| query.is_drawn);
        ExploreRequest {
            source: query.source,
            path: job.folder.to_string(),
            stack: query.stack.to_string(),
            reading: job.environment.clone().into(),
            variables: ValueOptions {
                var_files: query.variable_file.iter().filter(|file| variable_files.contains(file)).cloned().collect(),
                vars: Default::default(),
                workspace: Some(query.workspace.trim().to_owned()).filter(|name| !name.is_empty()),
            },
            is_plan_the_source: job.paths().any(|(file, _)| plan.as_ref() == Some(&file)),
            plan,
            draw: query.is_drawn.then(|| DrawOptions {
                view: query.view.clone(),
                arrangement: query.arrangement,
                parallelism: query.parallelism,
                selected: query.selected.clone(),
                search: query.search.clone(),
            }),
        }
    }

    /// The variable files that the user can select. Terraform always reads the others.
    fn variable_files(&self, job: &Job) -> Vec<String> {
        let sources = job.paths().map(|(file, _)| file).filter(|file| is_variable_file(file));
        let is_read_anyway =
            |file: &str| path::parent(file) == &*job.folder && is_variable_file_by_default(path::file_name(file));
        sources.chain(self.variable_files.iter().cloned()).filter(|file| !is_read_anyway(file)).collect()
    }
}

fn is_attached(file: &str) -> bool {
    path::parts(file).any(|part| part == RESERVED_FOLDER)
}
