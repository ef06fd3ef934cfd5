//! Python projects, which use pip and pytest.

use super::language::{Language, Names, Printer};
use crate::cdk::Library;
use crate::codegen::print::python;
use crate::project::{Instructions, Project, Tooling};

pub static LANGUAGE: Language = Language {
    names: Names { option: "python", title: "Python" },
    printer: Printer {
        print: python::print,
        is_reserved: python::is_reserved,
        extension: "py",
        test_module: "test_main",
    },
    tooling: Tooling {
        bindings_language: "python",
        bindings_folder: "imports",
        app: "python main.py",
        manifests: &[("pyproject.toml", pyproject_toml)],
        instructions: Instructions {
            requirements: "Python 3.10, Node.js 22",
            install: "python3 -m venv .venv\n. .venv/bin/activate\npip install '.[test]'",
            test: "pytest",
            run_task: Project::library_command,
        },
        ignored: &["/.venv/", "/build/", "/imports/", "*.egg-info/", "__pycache__/", "/cdktf.out/"],
    },
    is_readable: true,
};

fn pyproject_toml(project: &Project) -> String {
    let dependencies = project.dependencies(Library::python_package);
    let lines: String = dependencies.iter().map(|(name, version)| format!("    \"{name}=={version}\",\n")).collect();
    format!(
        r#"[project]
name = "{name}"
version = "0.1.0"
requires-python = ">=3.10"
dependencies = [
{lines}]

[project.optional-dependencies]
test = ["pytest>=8"]

# The project is run from its folder, so installing it brings only its dependencies.
[tool.setuptools]
py-modules = []

[tool.pytest.ini_options]
testpaths = ["test_main.py"]
"#,
        name = project.name
    )
}
