//! The README of a generated project. The rehearsal tests run the commands in its `sh` blocks.

use super::description::Project;
use super::folders::FILES_FOLDER;
use super::state::{StateLocation, TO_PROJECT, library_state_file};
use super::tooling::Instructions;
use crate::cdk::STACK_NAME;

pub fn write(project: &Project, instructions: &Instructions) -> String {
    let mut text = format!(
        "# {name}

Twinform converted a Terraform module into this {library} project. To run it, you need {requirements} and Terraform.
To use OpenTofu, set `TERRAFORM_BINARY_NAME=tofu`, and run `tofu` instead of `terraform`.

## Set up

```sh
{set_up}
```

## Plan

```sh
{synth}
cd cdktf.out/stacks/{STACK_NAME}
terraform init
terraform plan
```

If the module is already deployed, the first plan should have nothing to create, change or destroy.

## State

{state}
",
        name = project.name,
        library = project.library.name(),
        requirements = instructions.requirements,
        set_up = set_up_commands(project, instructions),
        synth = (instructions.run_task)(project, "synth"),
        state = state_section(&project.state),
    );
    if let Some(name) = &project.construct {
        text += &format!("\n## The class\n\n{}\n", class_section(name, project.is_root));
    }
    if project.has_files {
        text += &format!(
            "\n## Files\n\n`{FILES_FOLDER}/` holds the local modules and files that the configuration reads.\n\
             Each synth copies them into the stack's folder, where Terraform runs.\n"
        );
    }
    text
}

fn set_up_commands(project: &Project, instructions: &Instructions) -> String {
    let mut commands = vec![instructions.install.to_owned()];
    if !project.bindings.generated.is_empty() {
        commands.push((instructions.run_task)(project, "get"));
    }
    if project.has_tests {
        commands.push(instructions.test.to_owned());
    }
    commands.join("\n")
}

fn state_section(state: &StateLocation) -> String {
    match state {
        StateLocation::Elsewhere => {
            "The project uses the same backend as the module, so the state stays where it is.".to_owned()
        }
        StateLocation::Copied(files) => format!(
            "The module's local state was copied here: {}. Git ignores it, so keep a backup.\n\
             From now on, run Terraform only in this project. Otherwise the two copies will differ.",
            Vec::from_iter(files.iter().map(|file| code_span(file))).join(", ")
        ),
        StateLocation::LibraryDefault => format!(
            "The module had no state. The first apply creates one, as `{}`. Git ignores it, so keep a backup.\n\
             If the module is deployed from another folder, copy its state here under that name before the first plan.",
            library_state_file()
        ),
        StateLocation::Relative => format!(
            "The module had no state. The first apply creates one at the backend's path, where `{TO_PROJECT}` means this folder.\n\
             Git ignores it, so keep a backup. If the module is deployed from another folder, copy its state to that path first."
        ),
    }
}

fn class_section(name: &str, is_root: bool) -> String {
    if is_root {
        format!(
            "The stack uses the class under the ID `{name}`. Its `moved` blocks move the module's resources to their new addresses.\n\
             The first plan shows those moves. Keep the blocks until every workspace has applied them."
        )
    } else {
        format!(
            "The stack uses the class under the ID `{name}`. Its `moved` blocks move the resources of `module.{name}` to their new addresses.\n\
             Give the class the arguments that the module block had. Use the state and the backend of the configuration that\n\
             called the module, and add the other blocks of that configuration to the stack too."
        )
    }
}

/// A file name must not be able to end the span and add Markdown of its own.
fn code_span(file: &str) -> String {
    format!("`{}`", file.replace(|character: char| character == '`' || character.is_control(), "?"))
}
