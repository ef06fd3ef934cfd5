//! The conversion in the page's first download, which must stay small.
//!
//! It links the writers of TypeScript, HCL and JSON. Nothing here may reach `Target::language`, the project files, the
//! copying of files or the round trip.

use super::conversion::Conversion;
use super::needs::Needs;
use super::options::Options;
use super::output::{Output, stack_folders};
use super::target::{TYPESCRIPT_PRINTER, Target};
use super::writing::{StackWriter, Syntax, generate_stack};
use crate::input::{Input, Stack, is_configuration_file};
use crate::project::{self, ConfigEdits, Relocated};
use crate::schema::Schemas;
use crate::source::{Workspace, path};

/// Converts a module that has no other files around it, without the round trip.
///
/// The result is `None` for any other input, for a whole project, for a reusable class, and for a language other than
/// TypeScript.
pub fn convert_alone(
    workspace: &dyn Workspace,
    input: &Input,
    schemas: &Schemas,
    options: &Options,
) -> Option<Conversion> {
    let syntax = match options.target {
        Target::Hcl => Syntax::Hcl,
        Target::Json => Syntax::Json,
        Target::TypeScript => Syntax::Code(TYPESCRIPT_PRINTER, generate_stack),
        _ => return None,
    };
    if options.whole_project || options.makes_class() || !is_alone(workspace, input) {
        return None;
    }
    let (mut output, mut diagnostics) = (Output::default(), input.diagnostics.clone());
    for (stack, folder) in input.stacks.iter().zip(stack_folders(input)) {
        let is_root = project::backend(&stack.config).is_some();
        let unchanged = Relocated { config: stack.config.clone(), is_root, ..Relocated::default() };
        let writer = StackWriter { sources: &input.sources, stack, schemas, options, syntax };
        output.add_stack(
            &stack.name,
            &folder,
            writer.write(unchanged, &mut diagnostics),
            ConfigEdits::default(),
            false,
        );
    }
    Some(Conversion::new(input, output, diagnostics, Needs::default()))
}

/// Whether a relocation would have nothing to copy and no path to change.
fn is_alone(workspace: &dyn Workspace, input: &Input) -> bool {
    let names = |folder: &str| workspace.list(folder).unwrap_or_default();
    let keeps_its_paths = |stack: &Stack| stack.synthesis.is_none() && project::local_backend(&stack.config).is_none();
    input.stacks.iter().all(keeps_its_paths)
        && names(&input.folder).iter().all(|name| is_configuration_file(name))
        && path::ancestors(&input.folder).skip(1).all(|folder| names(folder).len() == 1)
}

#[cfg(test)]
mod tests {
    use super::{Options, Schemas, Target, convert_alone};
    use crate::convert::{Shape, convert_unchecked};
    use crate::input;
    use crate::source::MemoryWorkspace;

    const MODULE: &str = "output \"a\" {\n  value = 1\n}\n";

    /// The main file by the small conversion, and by the full one.
    fn both(files: &[(&str, &str)], options: &Options) -> (Option<String>, String) {
        let (workspace, schemas) = (MemoryWorkspace::from_iter(files.iter().copied()), Schemas::default());
        let input = input::read(&workspace, "", None);
        let alone = convert_alone(&workspace, &input, &schemas, options);
        let full = convert_unchecked(&workspace, &input, &schemas, options);
        (alone.map(|alone| alone.output.unwrap().main().to_owned()), full.output.unwrap().main().to_owned())
    }

    #[test]
    fn it_gives_the_same_text_as_the_full_conversion() {
        for target in [Target::TypeScript, Target::Hcl, Target::Json] {
            let (alone, full) = both(&[("main.tf", MODULE)], &Options { target, ..Options::default() });
            assert_eq!(alone, Some(full));
        }
    }

    #[test]
    fn it_declines_what_needs_the_full_conversion() {
        for options in [
            Options { target: Target::Python, ..Options::default() },
            Options { shape: Shape::Construct { name: None }, ..Options::default() },
            Options { whole_project: true, ..Options::default() },
        ] {
            assert_eq!(both(&[("main.tf", MODULE)], &options).0, None, "{options:?}");
        }
        let local_backend = "terraform {\n  backend \"local\" {}\n}\n";
        for other in [("boot.sh", "true"), ("backend.tf", local_backend)] {
            assert_eq!(both(&[("main.tf", MODULE), other], &Options::default()).0, None, "{other:?}");
        }
    }
}
