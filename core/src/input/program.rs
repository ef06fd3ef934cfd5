//! Reads construct code: its stacks are those that it would synthesize.

use super::{Form, Input, STACK_FILE, holds_module, read_child, read_text};
use crate::config::{self, Kind};
use crate::schema::Schemas;
use crate::source::{CommentLine, Diagnostic, Sources, Span, Workspace, limits, path};
use crate::synth::{Environment, Language, Program, Project, Synthesized};

impl Input {
    /// Takes one step in reading code, and says whether it had one to take. Before each, load [`Self::bundled_schemas`].
    pub fn evaluate(&mut self, workspace: &dyn Workspace, schemas: &Schemas, environment: &Environment) -> bool {
        let Some(program) = &mut self.program else { return false };
        if let Some(evaluation) = program.evaluate(workspace, schemas, environment, read_child) {
            (self.program, self.sources) = (None, evaluation.sources);
            let supplied = environment.given.values().flatten().map(String::as_str);
            crate::secrecy::withhold_environment(&mut self.sources, supplied, workspace, &self.folder);
            self.diagnostics.extend(evaluation.diagnostics);
            (self.outside_values, self.has_taken_values) = (evaluation.outside_values, evaluation.has_taken_values);
            self.dotenv_texts = evaluation.dotenv_texts;
            evaluation.stacks.into_iter().for_each(|stack| self.add_evaluated(workspace, stack));
        }
        true
    }

    /// Adds the program in a folder, or says that the folder holds none.
    pub(super) fn add_project(&mut self, workspace: &dyn Workspace, folder: &str) -> bool {
        let Some(entry) = entry_in(workspace, folder) else { return false };
        match entry.and_then(|entry| Ok((read_text(workspace, &entry, limits::CODE_TEXT_BYTES)?, entry))) {
            Ok((text, entry)) => {
                self.add_program(workspace, &entry, Form::of_code(&entry).unwrap_or(Form::TypeScript), text)
            }
            Err(diagnostic) => self.diagnostics.push(diagnostic),
        }
        true
    }

    pub(super) fn add_program(&mut self, workspace: &dyn Workspace, entry: &str, form: Form, text: String) {
        let language = if form == Form::Python { Language::Python } else { Language::TypeScript };
        match Project::new(workspace, entry, language, &self.folder) {
            Ok(project) => self.program = Some(Program::new(project, text)),
            Err(diagnostic) => self.diagnostics.push(diagnostic),
        }
    }

    fn add_evaluated(&mut self, workspace: &dyn Workspace, synthesized: Synthesized) {
        let Synthesized { name, folder, json, files, span, origins, with_values, .. } = synthesized;
        let with_values = with_values.and_then(|real| {
            let count = self.diagnostics.len();
            self.add_evaluated(workspace, *real);
            self.diagnostics.truncate(count);
            self.stacks.pop().map(Box::new)
        });
        let file = self.sources.next_id();
        let stack = self.add_synthesized(workspace, &name, &path::join(&folder, STACK_FILE), json, files);
        if let Some(synthesis) = &mut stack.synthesis {
            (synthesis.is_evaluated, synthesis.with_values) = (true, with_values);
        }
        let Some(config) = self.stacks.last_mut().map(|stack| &mut stack.config) else { return };

        let mut unclaimed: std::collections::BTreeMap<&Kind, Vec<(usize, Span)>> = Default::default();
        for (rank, (kind, origin)) in origins.iter().enumerate().rev() {
            unclaimed.entry(kind).or_default().push((rank + 1, *origin));
        }
        let (mut ranked, mut places, mut commented) = (Vec::new(), vec![(0, span)], std::collections::BTreeSet::new());
        for mut declaration in config.declarations.drain(..) {
            let origin = unclaimed.get_mut(&declaration.kind).and_then(Vec::pop);
            if let Some((_, origin)) = origin.filter(|(_, origin)| commented.insert(*origin)) {
                declaration.comments.above.splice(0..0, comment_above(&self.sources, origin));
            }
            places.push((declaration.span.range().start, origin.map_or(span, |(_, origin)| origin)));
            let is_early = matches!(
                declaration.kind,
                Kind::Settings | Kind::Provider(_) | Kind::Named(config::Address::Variable(_))
            );
            ranked.push((origin.map_or(if is_early { 0 } else { usize::MAX }, |(rank, _)| rank), declaration));
        }
        ranked.sort_by_key(|(rank, _)| *rank);
        config.declarations.extend(ranked.into_iter().map(|(_, declaration)| declaration));
        self.sources.redirect(file, places);
        config::validate(config, true, &mut self.diagnostics);
    }
}

/// The file that the program in a folder starts with. `None` if the folder is not to be read as a program.
pub(super) fn entry_in(workspace: &dyn Workspace, folder: &str) -> Option<Result<String, Diagnostic>> {
    Project::entry_in(workspace, folder, holds_module(workspace, folder))
}

impl Form {
    pub(super) fn of_code(file: &str) -> Option<Self> {
        Language::of_file(file).map(Self::from)
    }
}

impl From<Language> for Form {
    fn from(language: Language) -> Self {
        match language {
            Language::TypeScript => Self::TypeScript,
            Language::Python => Self::Python,
        }
    }
}

/// The line comments that end just above the line where a construct is made.
fn comment_above(sources: &Sources, origin: Span) -> Vec<CommentLine> {
    let Some(file) = sources.file(origin.file) else { return Vec::new() };
    let marker = if Form::of_code(&file.path) == Some(Form::Python) { "#" } else { "//" };
    let before = file.text.get(..origin.range().start).unwrap_or_default();
    let lines = before.rsplit('\n').skip(1).map_while(|line| line.trim().strip_prefix(marker));
    let is_directive = |line: &&str| {
        ["eslint-", "@ts-", "prettier-", "type:", "noqa", "pylint:", "!"].iter().any(|it| line.trim().starts_with(it))
    };
    let text = |line: &str| CommentLine::Text(line.strip_prefix(' ').unwrap_or(line).replace(char::is_control, " "));
    let mut comment: Vec<CommentLine> = lines.filter(|line| !is_directive(line)).map(text).collect();
    comment.reverse();
    comment
}
