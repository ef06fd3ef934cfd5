//! The functions of the npm package. `assets/library/types.ts` says what each takes and gives.

mod options;

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use serde_json::{Value, json};
use twinform_core::check::{Part, Rule, document};
use twinform_core::graph::{DEFAULT_PARALLELISM, Graph, Memory, Picture, Settings, is_record};
use twinform_core::migrate::{self, Blue, Configuration};
use twinform_core::source::{Diagnostic, MemoryWorkspace, Sources, Workspace, limits, path};
use twinform_core::{Environment, Input, Layout, OutputFile, RoundTrip, Supplier, assist, convert};

use crate::downloads::{Downloads, Missing};
use crate::worker::with_bytes;
use options::{Check, Convert, GraphFormat, GraphOptions, Link, Migrate, Reading};

/// The name of a state or a plan that is given as one text.
const RECORD_FILE: &str = "main.tf.json";

#[derive(Deserialize)]
pub enum Source {
    /// Its form is recognised.
    Text(String),
    Files(Vec<(String, ByteBuf)>),
}

#[derive(Default, Serialize)]
pub struct Answer {
    /// If there are any, nothing was done: add these bundled schemas, and call again.
    needs: Vec<String>,
    json: String,
    files: Option<Vec<(String, ByteBuf)>>,
}

enum Stop {
    Missing(Missing),
    WrongCall(String),
}

/// `reading` and `options` are JSON. The error is about the call; what is wrong with the source is in the answer.
pub fn call(
    downloads: &Downloads,
    function: &str,
    source: Source,
    reading: &str,
    options: &str,
) -> Result<Answer, String> {
    let outcome = match (function, source) {
        ("format", Source::Text(text)) => assist::reformat(&text).map(|text| json!(text).into()).map_err(Stop::from),
        ("link", Source::Text(text)) => {
            parse(options).and_then(|options: Link| Ok(json!(options.fragment(&text)?).into()))
        }
        (_, source) => Call::new(downloads, source, parse(reading)).and_then(|call| match function {
            "convert" => call.convert(parse(options)?),
            "graph" => call.graph(parse(options)?),
            "check" => call.check(parse(options)?),
            "migrate" => call.migrate(parse(options)?),
            _ => Err(format!("{function} takes a string").into()),
        }),
    };
    match outcome {
        Ok(answer) => Ok(answer),
        Err(Stop::Missing(Missing(needs))) => Ok(Answer { needs, ..Answer::default() }),
        Err(Stop::WrongCall(message)) => Err(message),
    }
}

struct Call<'a> {
    /// A copy if the call has schemas of its own, which must not outlast it.
    downloads: Cow<'a, Downloads>,
    workspace: MemoryWorkspace,
    reading: Reading,
}

impl<'a> Call<'a> {
    fn new(downloads: &'a Downloads, source: Source, reading: Result<Reading, Stop>) -> Result<Self, Stop> {
        let workspace = match source {
            Source::Text(text) if is_record("", text.as_bytes()) => MemoryWorkspace::from_iter([(RECORD_FILE, text)]),
            Source::Text(text) => MemoryWorkspace::from_iter([(Layout::name_for(&text).unwrap_or("main.tf"), text)]),
            Source::Files(files) => files
                .into_iter()
                .map(|(file, bytes)| Ok((inside(&file)?, bytes.into_vec())))
                .collect::<Result<_, Stop>>()?,
        };
        let (mut downloads, reading) = (Cow::Borrowed(downloads), reading?);
        for schema in &reading.schemas {
            let added = downloads.to_mut().schemas.add_json(schema.as_bytes());
            added.map_err(|cause| format!("cannot use a schema: {cause}"))?;
        }
        Ok(Self { downloads, workspace, reading })
    }

    fn convert(&self, options: Convert) -> Result<Answer, Stop> {
        let input = self.read(&options.path, options.stack.as_deref())?;
        let conversion = convert(&self.workspace, &input, &self.downloads.schemas, &options.for_core()?);
        let output = conversion.output.as_ref();
        let stacks = output.iter().flat_map(|output| &output.stacks);
        let (round_trip, differences) = match &conversion.round_trip {
            RoundTrip::Verified => ("verified", Vec::new()),
            RoundTrip::NotChecked(_) => ("unchecked", Vec::new()),
            RoundTrip::Unreadable(error) => ("differs", vec![error.clone()]),
            RoundTrip::Differs(all) => ("differs", all.iter().map(|it| it.subject.clone()).collect()),
        };
        let result = json!({
            "text": output.map(|output| output.main()),
            "stacks": Vec::from_iter(stacks.map(|it| json!({ "name": it.name, "folder": it.folder, "text": it.main }))),
            "problems": problems(&conversion.diagnostics, &input.sources),
            "roundTrip": round_trip,
            "differences": differences,
        });
        self.with_files(result, output.map_or(&[], |output| &output.files))
    }

    fn graph(&self, options: GraphOptions) -> Result<Answer, Stop> {
        let is_lone_record =
            options.path.is_empty() && self.workspace.read(RECORD_FILE, 0).is_ok_and(|it| is_record("", &it));
        let place = if is_lone_record { RECORD_FILE.to_owned() } else { self.locate(&options.path)? };
        let graph = match Graph::of_other_with(&self.workspace, &place, &self.environment()?) {
            Some(graph) => graph,
            None => {
                let input = self.read(&options.path, options.stack.as_deref())?;
                input.only_stack("stack")?;
                let mut settings = self.settings(&options.var_files, &options.vars, &options.workspace)?;
                settings.record = self.locate_any(&options.plan)?;
                self.supplier().graph(&self.workspace, &input, &settings)?
            }
        };
        let (view, is_drawn) = (options.view(), options.format != GraphFormat::Json);
        let picture = Picture::new(graph.into(), &view);
        let (diagnostics, is_empty) = (picture.all_diagnostics(is_drawn), picture.blocks().nodes().next().is_none());
        let has_failed = is_empty && diagnostics.iter().any(Diagnostic::is_error);
        if !has_failed {
            picture.check_addresses(&view)?;
        }
        let text = (!has_failed).then(|| match options.format {
            GraphFormat::Json => picture.json(DEFAULT_PARALLELISM, &str::to_owned),
            GraphFormat::Dot => picture.dot(),
            GraphFormat::Mermaid => picture.mermaid(),
            GraphFormat::Svg => picture.svg(&mut Memory::default()),
        });
        Ok(json!({ "text": text, "problems": problems(&diagnostics, &picture.blocks().sources) }).into())
    }

    fn check(&self, options: Check) -> Result<Answer, Stop> {
        let parts = match Graph::of_other_with(&self.workspace, &self.locate(&options.path)?, &self.environment()?) {
            Some(graph) => vec![Part::plain(Rule::Graph, graph.diagnostics, graph.sources)],
            None => {
                let input = self.read(&options.path, options.stack.as_deref())?;
                let settings = self.settings(&options.var_files, &options.vars, &options.workspace)?;
                self.supplier().check(&self.workspace, &input, &settings)?
            }
        };
        Ok(document(&parts, &str::to_owned).into())
    }

    fn migrate(&self, options: Migrate) -> Result<Answer, Stop> {
        let blue_path = self.locate_any(&options.blue)?;
        let blue_file = blue_path.as_deref().filter(|file| migrate::is_inventory(&self.workspace, file));
        let blue_input = blue_path.as_deref().filter(|_| blue_file.is_none());
        let blue_input = blue_input.map(|folder| self.read(folder, options.blue_stack.as_deref())).transpose()?;
        let green_input = self.read(&options.green, options.green_stack.as_deref())?;
        let failure = |diagnostics: &[Diagnostic], sources: &Sources| {
            self.with_files(json!({ "plan": null, "runbook": null, "problems": problems(diagnostics, sources) }), &[])
        };
        let mut sides = Vec::new();
        for (input, option) in [(&green_input, "greenStack")].into_iter().chain(blue_input.iter().zip(["blueStack"])) {
            match input.only_stack(option)? {
                Some(stack) if !input.diagnostics.iter().any(Diagnostic::is_error) => {
                    self.supplier().tree(&self.workspace, input, stack)?;
                    sides.push(Configuration { input, stack });
                }
                _ => return failure(&input.diagnostics, &input.sources),
            }
        }
        let (green, blue) = match (sides.as_slice(), blue_file) {
            ([green, blue], _) => (*green, Blue::Configuration(*blue)),
            ([green], Some(file)) => (*green, Blue::File(file)),
            ([green], None) if !options.blue_serves.is_empty() => (*green, Blue::Serving(&options.blue_serves)),
            _ => return Err("give blue or blueServes".to_owned().into()),
        };
        let settings = migrate::Options {
            blue_state: self.locate_any(&options.blue_state)?,
            variable_files: self.locate_all(&options.var_files)?,
            blue_variable_files: options.blue_var_files.as_ref().map(|it| self.locate_all(it)).transpose()?,
            estimates: [self.locate_any(&options.blue_infracost)?, self.locate_any(&options.infracost)?],
            prices: self.locate_any(&options.prices)?,
            ..options.for_core()
        };
        match migrate::migrate(&self.workspace, blue, green, &self.downloads.schemas, &settings) {
            Ok(migration) => {
                let plan: Value = parse(&migration.plan.json())?;
                let problems = problems(&migration.warnings, &Sources::default());
                self.with_files(
                    json!({ "plan": plan, "runbook": migration.runbook(), "problems": problems }),
                    &migration.files,
                )
            }
            Err(error) => failure(&[error], &Sources::default()),
        }
    }

    fn supplier(&self) -> &Downloads {
        &self.downloads
    }

    fn read(&self, place: &str, stack: Option<&str>) -> Result<Input, Stop> {
        let mut input = self.supplier().read(&self.workspace, &self.locate(place)?, None, &self.environment()?)?;
        input.choose_stack(stack)?;
        Ok(input)
    }

    fn environment(&self) -> Result<Environment, Stop> {
        let mut environment = Environment { unset_others: self.reading.unset_others, ..Environment::new() };
        for file in self.locate_all(&self.reading.env_files)? {
            let added =
                self.workspace.read(&file, limits::CODE_TEXT_BYTES).and_then(|bytes| environment.add_file(&bytes));
            added.map_err(|cause| format!("cannot use the environment file {file}: {cause}"))?;
        }
        environment.given.extend(self.reading.env.clone());
        Ok(environment)
    }

    fn settings(
        &self,
        files: &[String],
        values: &BTreeMap<String, String>,
        workspace: &Option<String>,
    ) -> Result<Settings, Stop> {
        let (variables, workspace) = (values.clone().into_iter().collect(), workspace.clone());
        Ok(Settings { variable_files: self.locate_all(files)?, variables, workspace, record: None })
    }

    fn locate(&self, place: &str) -> Result<String, Stop> {
        let found = Some(inside(place)?).filter(|place| self.workspace.kind(place).is_some());
        Ok(found.ok_or_else(|| format!("{place} is not among the files"))?)
    }

    fn locate_any(&self, place: &Option<String>) -> Result<Option<String>, Stop> {
        place.as_deref().map(|place| self.locate(place)).transpose()
    }

    fn locate_all(&self, places: &[String]) -> Result<Vec<String>, Stop> {
        places.iter().map(|place| self.locate(place)).collect()
    }

    fn with_files(&self, result: Value, files: &[OutputFile]) -> Result<Answer, Stop> {
        let files = with_bytes(files, &self.workspace)?.into_iter().map(|(file, bytes)| (file, bytes.into()));
        Ok(Answer { files: Some(files.collect()), ..result.into() })
    }
}

fn parse<T: DeserializeOwned>(options: &str) -> Result<T, Stop> {
    // A line and a column would be of JSON that the caller never saw.
    let value: Value = serde_json::from_str(options).map_err(|error| error.to_string())?;
    Ok(T::deserialize(value).map_err(|error| error.to_string())?)
}

fn inside(file: &str) -> Result<String, Stop> {
    Ok(path::resolve("", file)
        .ok_or_else(|| format!("{file} leads out of the files; give paths from their top folder"))?)
}

fn problems(diagnostics: &[Diagnostic], sources: &Sources) -> Value {
    diagnostics.iter().map(|diagnostic| diagnostic.json(sources, &str::to_owned)).collect()
}

impl From<Value> for Answer {
    fn from(result: Value) -> Self {
        Self { json: result.to_string(), ..Self::default() }
    }
}

impl From<Missing> for Stop {
    fn from(missing: Missing) -> Self {
        Self::Missing(missing)
    }
}

impl From<String> for Stop {
    fn from(message: String) -> Self {
        Self::WrongCall(message)
    }
}
