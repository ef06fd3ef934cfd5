//! `twinform diff`: pairs up the stacks of two inputs, and prints how they differ.

use std::collections::BTreeMap;
use std::path::Path;

use twinform_core::schema::Schemas;
use twinform_core::source::{Diagnostic, Workspace, path};
use twinform_core::{Cause, Difference, Excerpt, Input, ModuleTree, Operand, Supplier, holds_module};

use crate::arguments::Diff;
use crate::disk::Disk;
use crate::schemas::Loaded;
use crate::{Failure, output, report};

pub fn diff(arguments: &Diff) -> Result<(), Failure> {
    if arguments.first == Path::new("-") && arguments.second == Path::new("-") {
        return Err(Failure::Call("only one side can be standard input".to_owned()));
    }
    let mut loaded = Loaded::new(&arguments.reading)?;
    let (first, second) = (Side::read(&arguments.first, &mut loaded)?, Side::read(&arguments.second, &mut loaded)?);
    if [first.report_errors(), second.report_errors()].contains(&true) {
        return Err(Failure::Input);
    }
    let stack = arguments.stack.as_deref();
    let differences = compare(&first.stacks(stack)?, &second.stacks(stack)?, &loaded.schemas);

    let (changes, others): (Vec<_>, Vec<_>) = differences.iter().partition(|it| it.cause == Cause::Change);
    let (one_sided, additions): (Vec<_>, Vec<_>) = others.into_iter().partition(|it| it.cause == Cause::OneSidedFile);
    let list = |differences: &[&Difference]| -> String {
        let paths: [&dyn Fn(&str) -> String; 2] = [&|it| first.disk.shown_path(it), &|it| second.disk.shown_path(it)];
        differences.iter().map(|difference| report::difference(difference, paths) + "\n").collect()
    };
    let mut text = list(&changes);
    text += &match changes.len() {
        0 => "No differences.\n".to_owned(),
        1 => "1 difference.\n".to_owned(),
        count => format!("{count} differences.\n"),
    };
    if !additions.is_empty() {
        text += &format!("\nNot counted, as the library adds these by itself:\n{}", list(&additions));
    }
    if !one_sided.is_empty() {
        text += &format!("\nNot compared, as only one side has these:\n{}", list(&one_sided));
    }
    output::print(&text)?;
    if changes.is_empty() { Ok(()) } else { Err(Failure::Input) }
}

type Stacks<'a> = BTreeMap<&'a str, Operand<'a>>;

/// Two lone stacks are compared whatever their names.
fn compare(first: &Stacks<'_>, second: &Stacks<'_>, schemas: &Schemas) -> Vec<Difference> {
    if let ([first], [second]) = (&*Vec::from_iter(first.values()), &*Vec::from_iter(second.values())) {
        return twinform_core::compare(**first, **second, schemas);
    }
    let mut differences = Vec::new();
    for name in first.keys().chain(second.keys().filter(|name| !first.contains_key(*name))) {
        match [first.get(name), second.get(name)] {
            [Some(first), Some(second)] => {
                let found = twinform_core::compare(*first, *second, schemas).into_iter();
                differences.extend(found.map(|it| Difference { subject: format!("{name}: {}", it.subject), ..it }));
            }
            sides => {
                let excerpt = Excerpt { text: "the whole stack".to_owned(), location: None };
                let [first, second] = sides.map(|side| side.map(|_| excerpt.clone()));
                differences.push(Difference { subject: (*name).to_owned(), first, second, cause: Cause::Change });
            }
        }
    }
    differences
}

struct Side {
    disk: Disk,
    inputs: Vec<Input>,
}

impl Side {
    fn read(given: &Path, loaded: &mut Loaded) -> Result<Self, Failure> {
        let disk = Disk::open(given)?;
        let whole = loaded.input(&disk, disk.input(), None)?;
        // This is how `convert --out` lays out several stacks.
        let names = disk.list(disk.input()).into_iter().flatten().filter(|_| whole.stacks.is_empty());
        let folders = names.map(|name| path::join(disk.input(), &name)).filter(|folder| holds_module(&disk, folder));
        let parts: Vec<Input> = folders.map(|folder| loaded.input(&disk, &folder, None)).collect::<Result<_, _>>()?;
        let inputs = if parts.is_empty() || whole.sources.files().next().is_some() { vec![whole] } else { parts };
        // The schemas of the modules below say which of their arguments are sensitive.
        for input in &inputs {
            input.stacks.iter().try_for_each(|stack| loaded.tree(&disk, input, stack).map(drop))?;
        }
        Ok(Self { disk, inputs })
    }

    /// `true` if there were any.
    fn report_errors(&self) -> bool {
        let mut has_errors = false;
        for input in &self.inputs {
            report::diagnostics(&input.diagnostics, &input.sources, &self.disk);
            has_errors |= input.diagnostics.iter().any(Diagnostic::is_error);
            for mut tree in input.stacks.iter().map(|stack| ModuleTree::read(&self.disk, input, stack)) {
                tree.diagnostics.retain(Diagnostic::is_error);
                report::diagnostics(&tree.diagnostics, &tree.sources, &self.disk);
                has_errors |= !tree.diagnostics.is_empty();
            }
        }
        has_errors
    }

    fn stacks(&self, only: Option<&str>) -> Result<Stacks<'_>, Failure> {
        let mut stacks = Stacks::new();
        for input in &self.inputs {
            for stack in &input.stacks {
                stacks.insert(&stack.name, Operand { workspace: &self.disk, sources: &input.sources, stack });
            }
        }
        let Some(name) = only.filter(|_| stacks.len() > 1) else { return Ok(stacks) };
        let chosen = stacks.remove_entry(name).ok_or_else(|| {
            let names = Vec::from_iter(stacks.keys().copied()).join(", ");
            Failure::Call(format!("there is no stack {name}; the stacks are: {names}"))
        })?;
        Ok(Stacks::from([chosen]))
    }
}
