//! Plans a migration from the page's files.

use std::collections::{BTreeMap, BTreeSet};

use twinform_core::migrate::{self, Blue, Configuration, FileRole, Migration, Options, role_of_file};
use twinform_core::source::{Diagnostic, Sources, Workspace, limits, path};
use twinform_core::{Input, Layout, OutputFile, Supplier};

use super::workspace::PageWorkspace;
use super::{Engine, archive, problems, with_bytes};
use crate::downloads::Missing;
use crate::protocol::{Archive, BLUE_FOLDER, BlueChoice, Job, Planned, Proposal, Proposed, Response};

#[derive(Default)]
pub struct Planner {
    of_others: Findings,
    last: Option<(Job, Vec<OutputFile>)>,
}

/// What some files have to offer.
#[derive(Default, Clone)]
struct Findings {
    folders: BTreeSet<String>,
    roles: BTreeMap<String, FileRole>,
}

impl Planner {
    pub fn note_other_files<'a>(&mut self, files: impl Iterator<Item = (&'a str, &'a [u8])>) {
        self.of_others = Findings::default().with(&Vec::from_iter(files));
    }
}

impl Engine {
    pub(super) fn propose(&mut self, job: &Job, proposal: &Proposal) -> Result<Response, Missing> {
        let tabs = Vec::from_iter(job.paths());
        let found = self
            .planner
            .of_others
            .clone()
            .with(&Vec::from_iter(tabs.iter().map(|(file, text)| (&**file, text.as_bytes()))));
        let files = found.all(&[FileRole::Template, FileRole::State]);
        let candidates = Vec::from_iter(found.folders.iter().filter(|it| ***it != *job.folder).chain(files).cloned());
        let usual = candidates
            .iter()
            .find(|it| **it == path::join(&job.folder, BLUE_FOLDER))
            .or(found.all(&[FileRole::Template]).next());
        let is_offered = |choice: &BlueChoice| !matches!(choice, BlueChoice::Path(path) if !candidates.contains(path));
        let blue =
            proposal.blue.clone().filter(is_offered).or(usual.cloned().map(BlueChoice::Path)).unwrap_or_default();

        let green = self.read(job)?;
        let other = match &blue {
            BlueChoice::Path(folder) if found.folders.contains(folder) => Some(self.read_folder(job, folder)?),
            _ => None,
        };
        let workspace = PageWorkspace::new(job, &self.other_files);
        let [green, other] = [Some(&*green), other.as_ref()].map(|input| Some(configuration(input?, &proposal.stack)));
        for Configuration { input, stack } in green.into_iter().chain(other).flatten() {
            self.supplier().tree(&workspace, input, stack)?;
        }
        let places = Vec::from_iter(proposal.serves.split([',', ' ']).filter(|it| !it.is_empty()).map(str::to_owned));
        let migration = found.options(job, proposal, &blue, &workspace).and_then(|options| {
            let unreadable = |side: &str| {
                Diagnostic::error(None, format!("{side} cannot be read."), "Open it as the source to see why.")
            };
            let green = green.flatten().ok_or_else(|| unreadable("Green"))?;
            let side = match (&blue, other) {
                (_, Some(other)) => Blue::Configuration(other.ok_or_else(|| unreadable("Blue"))?),
                (BlueChoice::Same, _) => Blue::Configuration(green),
                (BlueChoice::Path(file), _) => Blue::File(file),
                (BlueChoice::Serving, _) => Blue::Serving(&places),
            };
            Ok((migrate::migrate(&workspace, side, green, &self.downloads.schemas, &options)?, options))
        });

        let name = |file: &String| path::relative(&job.folder, file);
        let mut proposed = Proposed {
            blue,
            candidates: candidates.iter().map(|it| (it.clone(), name(it))).collect(),
            ..Proposed::default()
        };
        let mut diagnostics = Vec::new();
        self.planner.last = None;
        match migration {
            Ok((Migration { plan, files, scene, mut warnings, .. }, options)) => {
                let dropped = proposal.dropped.as_ref().filter(|it| found.roles.get(*it) == Some(&FileRole::Plan));
                let verified =
                    dropped.map(|file| Ok((name(file), migrate::verify_each(&plan, &workspace, file)?))).transpose();
                let verified = verified.unwrap_or_else(|error| {
                    warnings.push(error);
                    None
                });
                let read = [&options.blue_state, &options.prices].into_iter().chain(&options.estimates).flatten();
                proposed.read_files = read.chain(found.all(&[FileRole::Verdicts]).take(1)).map(name).collect();
                let (svg, figures) = scene.draw();
                proposed.planned = Some(Planned { plan, svg: svg.into(), figures, verified }.into());
                (diagnostics, self.planner.last) = (warnings, Some((job.clone(), files)));
            }
            Err(error) => diagnostics.push(error),
        }
        proposed.problems =
            problems::rows(diagnostics.into_iter().map(|it| (false, it)), &Sources::default(), &job.folder);
        Ok(Response::Proposed(proposed.into()))
    }

    pub(super) fn pack_migration(&self) -> Result<Archive, String> {
        let (job, files) = self.planner.last.as_ref().ok_or("There is no plan.")?;
        let files = with_bytes(files, &PageWorkspace::new(job, &self.other_files))?;
        Ok(Archive { bytes: archive::pack("migration", &files)?, name: "migration.zip".to_owned() })
    }
}

fn configuration<'a>(input: &'a Input, name: &str) -> Option<Configuration<'a>> {
    Some(Configuration { input, stack: input.stacks.iter().find(|stack| stack.name == name).or(input.stacks.first())? })
}

impl Findings {
    fn with(mut self, files: &[(&str, &[u8])]) -> Self {
        let inputs = Layout::find(files.iter().copied()).into_iter().filter(|(_, layout)| *layout != Layout::Units);
        self.folders.extend(inputs.map(|(folder, _)| folder.to_owned()));
        self.roles
            .extend(files.iter().filter_map(|(file, bytes)| Some(((*file).to_owned(), role_of_file(file, bytes)?))));
        self
    }

    fn all(&self, roles: &'static [FileRole]) -> impl Iterator<Item = &String> {
        self.roles
            .iter()
            .filter(|(file, role)| roles.contains(role) && !file.ends_with(".backup"))
            .map(|(file, _)| file)
    }

    fn options(
        &self,
        job: &Job,
        proposal: &Proposal,
        blue: &BlueChoice,
        workspace: &dyn Workspace,
    ) -> Result<Options, Diagnostic> {
        let stored =
            self.all(&[FileRole::Verdicts]).next().and_then(|file| workspace.read(file, limits::MODULE_BYTES).ok());
        let mut verdicts = stored.map(|bytes| migrate::read_verdicts(&bytes)).transpose()?.unwrap_or_default();
        verdicts.extend(proposal.verdicts.clone());
        let home = if let BlueChoice::Path(path) = blue { path.as_str() } else { &job.folder };
        let blue_state = match self.roles.get(home) {
            Some(FileRole::Template) => self.all(&[FileRole::StackResources]).next(),
            Some(_) => None,
            None => {
                let dropped = self.all(&[FileRole::State]).find(|file| Some(*file) == proposal.dropped.as_ref());
                dropped.or(self.all(&[FileRole::State]).find(|file| path::parent(file) == home))
            }
        };
        let is_of_blue = |file: &&String| path::relative(&job.folder, file).contains(BLUE_FOLDER);
        let steps = proposal.steps.split([',', ' ', '%']).filter(|word| !word.is_empty());
        Ok(Options {
            blue_state: blue_state.cloned(),
            variable_files: proposal
                .variable_file
                .iter()
                .filter(|file| workspace.kind(file).is_some())
                .cloned()
                .collect(),
            workspace: Some(proposal.workspace.trim().to_owned()).filter(|name| !name.is_empty()),
            include: job.settings.globs(),
            verdicts,
            copies: *blue == BlueChoice::Same,
            // The core refuses a 0, and says what is wanted.
            steps: steps.map(|word| word.parse().unwrap_or_default()).collect(),
            days: proposal.days,
            uses_terraform: proposal.uses_terraform,
            estimates: [true, false]
                .map(|side| self.all(&[FileRole::Estimate]).find(|it| is_of_blue(it) == side).cloned()),
            prices: self.all(&[FileRole::Prices]).next().cloned(),
            ..Options::default()
        })
    }
}
