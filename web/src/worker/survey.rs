//! Checks a job's source and draws its graph. A click asks again, so each stage is kept until its input changes.

use std::num::NonZeroUsize;
use std::rc::Rc;

use twinform_core::check::{Files, check};
use twinform_core::graph::{self, Cause, Flow, Graph, Item, Memory, Picture, Step, View, is_record};
use twinform_core::source::{Diagnostic, Sources, path};
use twinform_core::{Input, ModuleTree, Supplier, is_variable_file, is_variable_file_by_default};

use super::workspace::PageWorkspace;
use super::{Engine, problems};
use crate::downloads::Missing;
use crate::protocol::{Answers, Choices, Drawing, Format, Job, Problem, Query, Response, Selected, Survey, Wave};

/// The folder in which the page keeps what is not part of the source.
const OWN_FOLDER: &str = ".twinform";

#[derive(Default)]
pub struct Surveyor {
    /// Among the other files.
    variable_files: Vec<String>,
    records: Vec<String>,
    reading: Option<Rc<Reading>>,
    /// The last graph of the source with this number that no syntax error had torn.
    whole: Option<(u32, Rc<Graph>)>,
    drawn: Option<Drawn>,
}

struct Reading {
    input: Rc<Input>,
    stack: Rc<str>,
    settings: graph::Settings,
    graph: Rc<Graph>,
    is_torn: bool,
    is_evaluated: bool,
    problems: Vec<Problem>,
    requires: String,
    mismatch: Option<String>,
}

struct Drawn {
    graph: Rc<Graph>,
    /// Nodes keep their places while this stays the same.
    frame: (u32, u32, Rc<str>, Option<String>, View),
    search: String,
    picture: Picture,
    memory: Memory,
    drawing: Rc<Drawing>,
    folder: Rc<str>,
    parallelism: NonZeroUsize,
}

impl Engine {
    pub(super) fn survey(&mut self, job: &Job, query: &Query) -> Result<Response, Missing> {
        let input = self.read(job)?;
        let pasted = job
            .paths()
            .find(|(file, text)| path::parent(file) == &*job.folder && is_record(file, text.as_bytes()))
            .map(|(file, _)| file);
        let settings = graph::Settings {
            variable_files: query.variable_file.iter().filter(|it| self.surveyor.offers(job, it)).cloned().collect(),
            workspace: Some(query.workspace.trim().to_owned()).filter(|name| !name.is_empty()),
            record: query
                .record
                .clone()
                .filter(|file| self.surveyor.records.contains(file))
                .or(pasted)
                .filter(|_| query.is_drawn),
            ..graph::Settings::default()
        };
        let is_current =
            |it: &Rc<Reading>| Rc::ptr_eq(&it.input, &input) && it.stack == query.stack && it.settings == settings;
        let reading = match self.surveyor.reading.clone().filter(is_current) {
            Some(reading) => reading,
            None => self.read_graph(job, input, query.stack.clone(), settings)?.into(),
        };
        self.surveyor.reading = Some(reading.clone());
        Ok(Response::Surveyed(self.surveyor.answer(job, query, &reading).into()))
    }

    fn read_graph(
        &self,
        job: &Job,
        input: Rc<Input>,
        name: Rc<str>,
        settings: graph::Settings,
    ) -> Result<Reading, Missing> {
        let workspace = PageWorkspace::new(job, &self.other_files);
        let stack = input.stacks.iter().find(|stack| *stack.name == *name).or(input.stacks.first());
        let tree = stack.map(|stack| ModuleTree::with_values(&workspace, &input, stack, &settings.variable_files, &[]));
        let other = Graph::of_other(&workspace, settings.record.as_deref().unwrap_or(&job.folder));
        let (mut problems, mut requires, mut mismatch) = (Vec::new(), String::new(), None);
        let rows = |diagnostics: &[Diagnostic], sources: &Sources| {
            problems::rows(diagnostics.iter().map(|diagnostic| (false, diagnostic.clone())), sources, &job.folder)
        };
        // A pasted state or plan is all that there is of the source.
        let is_pasted = job.paths().any(|(file, _)| settings.record.as_ref() == Some(&file));
        let is_blank = stack.is_none_or(|stack| stack.config.declarations.is_empty());
        let is_checked = other.is_none() || settings.record.is_some() && !is_blank;
        let (graph, is_torn) = match tree.as_ref().filter(|_| is_checked) {
            Some(tree) => {
                self.supplier().supply(tree.bundled_schemas())?;
                let schemas = &self.downloads.schemas;
                // The source has its problems, whichever state or plan is drawn.
                let own =
                    Graph::of_stack(&workspace, tree, schemas, &graph::Settings { record: None, ..settings.clone() });
                let report = check(tree, &own, schemas, Files::Some);
                let findings = report.findings.into_iter().map(|it| (it.rule.is_hint(), it.diagnostic));
                let of_input = input.diagnostics.iter().filter(|_| !is_pasted).map(|it| (false, it.clone()));
                problems = problems::rows(findings.chain(of_input), &own.sources, &job.folder);
                requires = report.requires.to_string();
                match other.zip(settings.record.as_deref()) {
                    None => (own, tree.has_syntax_errors()),
                    Some((mut other, file)) => {
                        let warning = other.mismatch(tree, file);
                        mismatch = warning.as_ref().map(|it| it.message.clone());
                        other.diagnostics.extend(warning);
                        let is_alone = mismatch.is_some() || other.nodes().next().is_none();
                        let graph =
                            if is_alone { other } else { Graph::of_stack(&workspace, tree, schemas, &settings) };
                        let of_record =
                            Vec::from_iter(graph.diagnostics.iter().filter(|it| it.span.is_none()).cloned());
                        problems.splice(..0, rows(&of_record, &graph.sources));
                        (graph, !is_alone && tree.has_syntax_errors())
                    }
                }
            }
            None => {
                let is_torn = other.is_none();
                let graph =
                    other.unwrap_or_else(|| Graph::of_nothing(input.sources.clone(), input.diagnostics.clone()));
                problems.extend(rows(&graph.diagnostics, &graph.sources));
                if settings.record.is_some() && !is_pasted {
                    let of_input = Vec::from_iter(input.diagnostics.iter().filter(|it| it.span.is_some()).cloned());
                    problems.extend(rows(&of_input, &input.sources));
                }
                (graph, is_torn)
            }
        };
        let (graph, is_evaluated) = (graph.into(), tree.is_some() && settings.record.is_none());
        Ok(Reading { input, stack: name, settings, graph, is_torn, is_evaluated, problems, requires, mismatch })
    }
}

impl Surveyor {
    pub fn note_other_files<'a>(&mut self, files: impl Iterator<Item = (&'a str, &'a [u8])>) {
        (self.variable_files, self.records) = Default::default();
        for (file, bytes) in files {
            self.variable_files.extend((is_variable_file(file) && !is_own(file)).then(|| file.to_owned()));
            self.records.extend(is_record(file, bytes).then(|| file.to_owned()));
        }
    }

    pub fn export(&self, format: Format) -> Option<String> {
        let Drawn { picture, memory, folder, parallelism, .. } = self.drawn.as_ref()?;
        Some(match format {
            Format::Svg | Format::Png => picture.svg(&mut memory.clone()),
            Format::Mermaid => picture.mermaid(),
            Format::Dot => picture.dot(),
            Format::Json => picture.json(*parallelism, &|file| path::relative(folder, file)),
        })
    }

    fn variable_files(&self, job: &Job) -> impl Iterator<Item = String> {
        let tabs = job.paths().map(|(file, _)| file).filter(|file| is_variable_file(file));
        let is_read_anyway =
            |file: &str| path::parent(file) == &*job.folder && is_variable_file_by_default(path::file_name(file));
        tabs.chain(self.variable_files.iter().cloned()).filter(move |file| !is_read_anyway(file))
    }

    fn offers(&self, job: &Job, variable_file: &str) -> bool {
        self.variable_files(job).any(|file| file == variable_file)
    }

    fn answer(&mut self, job: &Job, query: &Query, reading: &Reading) -> Survey {
        let named = |file: String| {
            let name =
                if is_own(&file) { path::file_name(&file).to_owned() } else { path::relative(&job.folder, &file) };
            (file, name)
        };
        let earlier = self.whole.clone().filter(|(source, _)| reading.is_torn && *source == query.source);
        if !reading.is_torn {
            self.whole = Some((query.source, reading.graph.clone()));
        }
        let mut survey = Survey {
            problems: reading.problems.clone(),
            requires: reading.requires.clone(),
            choices: Choices {
                stacks: reading.input.stacks.iter().map(|stack| stack.name.as_str().into()).collect(),
                variable_files: self.variable_files(job).map(named).collect(),
                records: self.records.iter().cloned().map(named).collect(),
                is_evaluated: reading.is_evaluated,
            },
            is_stale: earlier.is_some(),
            mismatch: reading.mismatch.clone(),
            ..Survey::default()
        };
        if query.is_drawn {
            self.draw(job, query, earlier.map_or_else(|| reading.graph.clone(), |(_, graph)| graph))
                .describe(query, &mut survey);
        }
        survey
    }

    fn draw(&mut self, job: &Job, query: &Query, graph: Rc<Graph>) -> &Drawn {
        let frame = (query.source, query.arrangement, query.stack.clone(), query.record.clone(), query.view.clone());
        let (mut memory, layout) = match self.drawn.take() {
            Some(drawn) if drawn.frame != frame => (Memory::default(), drawn.drawing.layout + 1),
            Some(drawn) if Rc::ptr_eq(&drawn.graph, &graph) && drawn.search == query.search => {
                return self.drawn.insert(Drawn { parallelism: query.parallelism, ..drawn });
            }
            Some(drawn) => (drawn.memory, drawn.drawing.layout),
            None => (Memory::default(), 0),
        };
        let picture = Picture::with_search(graph.clone(), &query.view, &query.search);
        let (svg, items) = picture.draw(&mut memory);
        let (flow, search) = (memory.flow(), query.search.clone());
        let drawing = Rc::new(Drawing {
            svg: svg.into(),
            start: start(&items, flow),
            items,
            layout,
            flow,
            is_plan: graph.is_plan,
            has_focus: picture.focus().is_some(),
            is_folded_for_size: picture.is_folded_for_size(),
        });
        let (picture, folder, parallelism) = (picture.with_flow(flow), job.folder.clone(), query.parallelism);
        self.drawn.insert(Drawn { graph, frame, search, picture, memory, drawing, folder, parallelism })
    }
}

fn is_own(file: &str) -> bool {
    path::parts(file).any(|part| part == OWN_FOLDER)
}

/// Of the items that come first in the order, the one nearest to where most of the others lie.
fn start(items: &[Item], flow: Flow) -> usize {
    let place = |Item { area, .. }: &Item| if flow == Flow::Down { (area.y, area.x) } else { (area.x, area.y) };
    let middle = items.iter().map(|item| place(item).1).sum::<f32>() / items.len() as f32;
    let cost = |(_, item): &(usize, &Item)| (place(item).0 + (place(item).1 - middle).abs()) as u32;
    items.iter().enumerate().filter(|(_, item)| item.is_folded != Some(false)).min_by_key(cost).map_or(0, |(at, _)| at)
}

impl Drawn {
    fn describe(&self, query: &Query, survey: &mut Survey) {
        let (picture, blocks, graph) = (&self.picture, self.picture.blocks(), self.picture.graph());
        let limits = picture.diagnostics.iter().map(|diagnostic| (false, diagnostic.clone()));
        survey.problems.splice(..0, problems::rows(limits, &blocks.sources, &self.folder));
        survey.drawing = Some(self.drawing.clone());
        survey.found = picture.found();

        let waves = |waves: &[Vec<Step>]| -> Vec<Wave> {
            let addresses = waves.iter().map(|wave| wave.iter().map(|step| blocks.step_address(*step)).collect());
            addresses
                .zip(picture.wave_items(waves))
                .map(|(addresses, items)| Wave { addresses, items, ..Wave::default() })
                .collect()
        };
        let order = blocks.order(query.parallelism);
        let chain =
            order.longest_chain.iter().flat_map(|node| (0..blocks[*node].instances.len()).map(|at| (*node, at)));
        let longest_chain = Wave {
            addresses: order.longest_chain.iter().map(|node| blocks[*node].address.clone()).collect(),
            items: picture.wave_items(&[chain.collect()]).concat(),
            ..Wave::default()
        };
        let causes = |cycle: &graph::Cycle| cycle.edges.iter().filter_map(|edge| blocks.cause(*edge)).collect();
        let mut cycles: Vec<Vec<Cause>> = blocks.cycles.iter().filter(|cycle| cycle.is_certain).map(causes).collect();
        cycles
            .iter_mut()
            .flatten()
            .flat_map(|it| &mut it.location)
            .for_each(|at| problems::from_folder(at, &self.folder));
        let mut apply = waves(&order.apply);
        for (wave, operations) in apply.iter_mut().zip(&order.operations) {
            wave.operations = operations.iter().map(|words| words.join(" ")).collect();
        }
        survey.answers = Answers { apply, destroy: waves(&order.destroy), longest_chain, cycles };

        survey.selected = query.selected.as_deref().and_then(|address| picture.find(address)).map(|node| {
            let (mut inspection, [needed, affected]) = (graph.inspect(node), picture.related_items(node));
            let causes =
                inspection.outgoing.iter_mut().chain(&mut inspection.incoming).map(|cause| &mut cause.location);
            causes.chain([&mut inspection.location]).flatten().for_each(|at| problems::from_folder(at, &self.folder));
            Selected { inspection, item: picture.item_of(node), needed, affected }
        });
    }
}
