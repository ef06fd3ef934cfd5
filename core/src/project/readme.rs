//! The project's own README.

use super::{FILES_FOLDER, Language, Project};
use crate::cdk::STACK_NAME;

pub fn write(project: &Project<'_>) -> String {
    let library = project.library.name();
    let (needs, install, get, test, synth) = match project.language {
        Language::TypeScript => {
            ("Node.js 22", "npm install", "npm run get".to_owned(), "npm test", "npm run synth".to_owned())
        }
        Language::Python => (
            "Python 3.10, Node.js 22",
            "python3 -m venv .venv\n. .venv/bin/activate\npip install '.[test]'",
            project.command("get"),
            "pytest",
            project.command("synth"),
        ),
    };
    let set_up =
        [Some(install), project.generates_bindings().then_some(get.as_str()), project.has_tests.then_some(test)];
    let set_up = set_up.into_iter().flatten().collect::<Vec<_>>().join("\n");

    let mut text = format!(
        "# {name}

A {library} project, converted from a Terraform module by Twinform. It needs {needs} and Terraform.
For OpenTofu, set `TERRAFORM_BINARY_NAME=tofu`, and run `tofu` in place of `terraform`.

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

The first plan should have nothing to create, change or destroy.

## State

{state}
",
        name = project.name,
        state = project.state.advice(),
    );
    if let Some(name) = project.construct.filter(|_| project.is_root) {
        text += &format!(
            "\n## The class\n\nThe stack uses the class under the ID `{name}`, and its `moved` blocks take the module's resources there.\n\
             The first plan shows those moves. Keep the blocks until every workspace has applied them.\n"
        );
    } else if let Some(name) = project.construct {
        text += &format!(
            "\n## The class\n\nThe stack uses the class under the ID `{name}`, and its `moved` blocks take the resources of `module.{name}` there.\n\
             Give the class the arguments that the module block had. The state and the backend to use are those of the\n\
             configuration that called the module, and its other blocks must be in the stack too.\n"
        );
    }
    if project.has_files {
        text += &format!(
            "\n## Files\n\n`{FILES_FOLDER}/` holds the local modules and files that the configuration reads. Each synth copies it into the stack's folder.\n"
        );
    }
    text
}
