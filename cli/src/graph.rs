//! `twinform graph`

use std::path::Path;

use twinform_core::Supplier;
use twinform_core::graph::{Graph, Memory, Picture, Settings, View};
use twinform_core::source::Diagnostic;

use crate::arguments::{self, Evaluation, GraphFormat};
use crate::disk::Disk;
use crate::schemas::Loaded;
use crate::{Failure, output, report};

/// An input with errors still gives its graph.
pub fn graph(arguments: &arguments::Graph) -> Result<(), Failure> {
    let disk = Disk::open(&arguments.path)?;
    let graph = read(arguments, &disk)?;
    let view = view(arguments);
    let picture = Picture::new(graph.into(), &view);
    let diagnostics = picture.all_diagnostics(!matches!(arguments.format, GraphFormat::Json));
    report::diagnostics(&diagnostics, &picture.blocks().sources, &disk);
    let has_errors = diagnostics.iter().any(Diagnostic::is_error);
    if has_errors && picture.blocks().nodes().next().is_none() {
        return Err(Failure::Input);
    }
    picture.check_addresses(&view)?;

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
    let mut loaded = Loaded::new(reading)?;
    if let Some(graph) = from.is_none().then(|| loaded.other_graph(disk)).flatten() {
        return match arguments.plan {
            Some(_) => Err(Failure::Call("--plan needs a configuration".to_owned())),
            None => Ok(graph),
        };
    }
    let mut input = loaded.input(disk, disk.input(), from.map(Into::into))?;
    input.choose_stack(stack.as_deref())?;
    input.only_stack("--stack")?;
    let settings =
        Settings { record: arguments.plan.as_deref().map(locate).transpose()?, ..settings(&arguments.evaluation)? };
    loaded.graph(disk, &input, &settings)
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
    View {
        instances: arguments.instances,
        values: arguments.values,
        all_edges: arguments.all_edges,
        show_keys: arguments.show_keys,
        focus: arguments.focus.clone(),
        flow: arguments.flow.map(Into::into),
        ..View::folding(&arguments.fold, matches!(arguments.format, GraphFormat::Svg))
    }
}
