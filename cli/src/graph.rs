//! `twinform graph`

use std::path::Path;

use twinform_core::ModuleTree;
use twinform_core::graph::{Graph, Memory, Picture, Settings, View};
use twinform_core::source::{Diagnostic, closest};

use crate::arguments::{self, Evaluation, GraphFormat};
use crate::disk::Disk;
use crate::schemas::Loaded;
use crate::{Failure, choose_stack, only_stack, output, report};

/// An input with errors still gives its graph.
pub fn graph(arguments: &arguments::Graph) -> Result<(), Failure> {
    let disk = Disk::open(&arguments.path)?;
    let graph = read(arguments, &disk)?;
    let picture = Picture::new(graph.into(), &view(arguments));
    let mut diagnostics = picture.blocks().diagnostics.clone();
    // JSON has no limit on its size.
    let is_drawn = !matches!(arguments.format, GraphFormat::Json);
    diagnostics.extend(picture.diagnostics.iter().filter(|diagnostic| is_drawn || !diagnostic.is_error()).cloned());
    report::diagnostics(&diagnostics, &picture.blocks().sources, &disk);
    let has_errors = diagnostics.iter().any(Diagnostic::is_error);
    if has_errors && picture.blocks().nodes().next().is_none() {
        return Err(Failure::Input);
    }
    let mut named = arguments.focus.iter().chain(arguments.fold.iter().filter(|address| *address != "all"));
    named.try_for_each(|address| check_address(picture.graph(), address))?;

    output::print(&match arguments.format {
        GraphFormat::Json => picture.json(arguments.parallelism, &|path| disk.shown_path(path)),
        GraphFormat::Dot => picture.dot(),
        GraphFormat::Mermaid => picture.mermaid(),
        GraphFormat::Svg => picture.svg(&mut Memory::default()),
    })?;
    if has_errors { Err(Failure::Input) } else { Ok(()) }
}

/// The graph, with every diagnostic on the way to it.
fn read(arguments: &arguments::Graph, disk: &Disk) -> Result<Graph, Failure> {
    let Evaluation { stack, from, reading, .. } = &arguments.evaluation;
    if let Some(graph) = from.is_none().then(|| Graph::of_other(disk, disk.input())).flatten() {
        return match arguments.plan {
            Some(_) => Err(Failure::Call("--plan needs a configuration".to_owned())),
            None => Ok(graph),
        };
    }
    let mut loaded = Loaded::new(reading)?;
    let mut input = loaded.read(disk, disk.input(), from.map(Into::into))?;
    choose_stack(&mut input, stack.as_deref())?;
    let Some(stack) = only_stack(&input, "--stack")? else {
        return Ok(Graph::of_nothing(input.sources, input.diagnostics));
    };
    let tree = ModuleTree::read(disk, &input, stack);
    loaded.load(tree.bundled_schemas())?;
    let settings =
        Settings { record: arguments.plan.as_deref().map(locate).transpose()?, ..settings(&arguments.evaluation)? };
    let mut graph = Graph::of_stack(disk, &tree, &loaded.schemas, &settings);
    graph.diagnostics.splice(..0, input.diagnostics.iter().cloned().chain(tree.diagnostics));
    Ok(graph)
}

pub fn settings(evaluation: &Evaluation) -> Result<Settings, Failure> {
    Ok(Settings {
        variable_files: evaluation.var_file.iter().map(|file| locate(file)).collect::<Result<_, _>>()?,
        variables: evaluation.var.clone(),
        workspace: evaluation.workspace.clone(),
        record: None,
    })
}

pub fn locate(file: &Path) -> Result<String, Failure> {
    if file == Path::new("-") {
        return Err(Failure::Call("only PATH can be standard input".to_owned()));
    }
    Ok(Disk::open(file)?.input().to_owned())
}

fn view(arguments: &arguments::Graph) -> View {
    let folds_all = arguments.fold.iter().any(|address| address == "all");
    View {
        instances: arguments.instances,
        values: arguments.values,
        all_edges: arguments.all_edges,
        folds_all,
        fold_exceptions: arguments.fold.iter().filter(|_| !folds_all).cloned().collect(),
        focus: arguments.focus.clone(),
        flow: arguments.flow.map(Into::into),
    }
}

fn check_address(graph: &Graph, address: &str) -> Result<(), Failure> {
    if graph.find(address).is_some() {
        return Ok(());
    }
    let near = closest(address, graph.nodes().map(|(_, node)| node.address.as_str()));
    Err(Failure::Call(format!(
        "there is no node {address}{}",
        near.map(|it| format!("; did you mean {it}?")).unwrap_or_default()
    )))
}
