//! The steps of a full conversion: relocate each stack, write it, complete the project and check the round trip.

use std::collections::BTreeSet;

use super::conversion::Conversion;
use super::needs::Needs;
use super::options::Options;
use super::output::{Output, stack_folders};
use super::round_trip;
use super::target::Target;
use super::writing::{Generator, StackWriter, Syntax, generate_construct, generate_stack};
use crate::input::{Input, Stack};
use crate::project::overwrite::Inputs;
use crate::project::{self, CarryOptions, OutputKind, Relocated, Relocation};
use crate::schema::Schemas;
use crate::source::{Content, Diagnostic, Workspace};
use crate::synth::PythonParser;

pub fn convert(
    workspace: &dyn Workspace,
    input: &Input,
    schemas: &Schemas,
    options: &Options,
    python: PythonParser,
) -> Conversion {
    let mut conversion = convert_unchecked(workspace, input, schemas, options);
    if let Some(output) = &mut conversion.output {
        let (verdict, landmarks) = round_trip::read_back(workspace, input, schemas, options, output, python);
        output.stacks.iter_mut().zip(landmarks).for_each(|(stack, found)| stack.landmarks = found);
        conversion.round_trip = verdict;
    }
    // The user may look at a preview that differs from its source, but must never get such a project.
    if options.whole_project
        && conversion.round_trip.has_failed()
        && let Some(code) = conversion.round_trip.code()
    {
        let message = "The result does not mean the same as its source, so nothing is written.";
        let remedy = "This is a bug in Twinform. Please report it.";
        conversion.diagnostics.push(Diagnostic::error(code, None, message, remedy));
        conversion.output = None;
    }
    conversion
}

/// Converts without checking the round trip.
pub fn convert_unchecked(workspace: &dyn Workspace, input: &Input, schemas: &Schemas, options: &Options) -> Conversion {
    let language = options.target.language();
    let generate: Generator = if options.makes_class() { generate_construct } else { generate_stack };
    let (syntax, output_kind) = match language {
        Some(language) => (Syntax::Code(language.printer, generate), OutputKind::Code),
        None if options.target == Target::Hcl => (Syntax::Hcl, OutputKind::Hcl),
        None => (Syntax::Json, OutputKind::Json),
    };
    let relocation = Relocation {
        workspace,
        input,
        output_kind,
        is_class: options.makes_class(),
        is_whole_project: options.whole_project,
        include: &options.include,
        destination: &options.destination,
    };
    let plans = relocation.plan(stack_folders(input));

    let (mut output, mut diagnostics, mut needs) = (Output::default(), input.diagnostics.clone(), Needs::default());
    let (mut inputs, mut ignored) = (Inputs::of(input), BTreeSet::new());
    let (mut future_states, mut state_notices) = (Vec::new(), Vec::new());
    // Only one stack is relocated at a time, because each has a copy of its configuration.
    for plan in &plans {
        let mut relocated = relocation.relocate(plan, &plans, &mut diagnostics);
        needs.add_stack(&mut relocated);
        ignored.append(&mut relocated.ignored);
        inputs.folders.append(&mut relocated.folders);
        future_states.extend(relocated.future_state.take());
        state_notices.extend(relocated.state_notice.take());

        let edits = relocated.edits.clone();
        let writer = StackWriter { sources: &input.sources, stack: plan.stack, schemas, options, syntax };
        let mut written = writer.write(relocated, &mut diagnostics);
        if let Some((language, project)) = language.zip(written.project.as_ref()) {
            written.texts.extend(project::project_files(project, &language.tooling));
        }
        output.add_stack(&plan.stack.name, &plan.folder, written, edits, options.whole_project);
    }
    // These notices describe the result, so they are wrong if there is none.
    if !diagnostics.iter().any(Diagnostic::is_error) {
        diagnostics.append(&mut state_notices);
    }

    let mut conversion = Conversion::new(input, output, diagnostics, needs);
    if let Some(output) = conversion.output.as_mut().filter(|_| options.whole_project) {
        let tool_lines = language.map_or(&[][..], |language| language.tooling.ignored);
        output.inputs = inputs;
        conversion.diagnostics.extend(output.complete_project(workspace, tool_lines, &ignored, &future_states));
    }
    conversion
}

/// Writes one stack as a folder of HCL, with everything that it needs except its state.
/// The second result is as in [`Relocated::ignored`].
pub(crate) fn hcl_folder(
    workspace: &dyn Workspace,
    input: &Input,
    stack: &Stack,
    schemas: &Schemas,
    include: &[String],
    diagnostics: &mut Vec<Diagnostic>,
) -> (Vec<(String, Content)>, BTreeSet<String>) {
    let options = &Options { target: Target::Hcl, whole_project: true, ..Options::default() };
    let carrying = CarryOptions { include, main_file: "main.tf", ..CarryOptions::default() };
    let mut relocated = Relocated::with_files(workspace, stack, stack.config.clone(), carrying, diagnostics);
    let ignored = std::mem::take(&mut relocated.ignored);
    let writer = StackWriter { sources: &input.sources, stack, schemas, options, syntax: Syntax::Hcl };
    (writer.write(relocated, diagnostics).into_files().collect(), ignored)
}
