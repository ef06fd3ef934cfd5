//! What the project's tools read.

use serde_json::{Map, Value, json};

use super::{FILES_FOLDER, Language, Project};
use crate::cdk::{BoundProvider, Library};

/// The newest release that both libraries, and their prebuilt packages, accept.
const CONSTRUCTS: &str = "10.7.2";

pub fn cdktf_json(project: &Project<'_>) -> String {
    let (language, app, bindings_folder) = match project.language {
        Language::TypeScript => ("typescript", "npx tsx main.ts", ".gen"),
        Language::Python => ("python", "python main.py", "imports"),
    };
    let generated = project.providers.bound.values().filter(|provider| provider.package_version.is_none());
    pretty(&json!({
        "language": language,
        "app": app,
        "codeMakerOutput": bindings_folder,
        "sendCrashReports": "false",
        "terraformProviders": generated.map(generator_target).collect::<Vec<_>>(),
        "terraformModules": [],
        "context": {},
    }))
}

/// The code is written against one version's classes, so that is the one to generate.
fn generator_target(provider: &BoundProvider<'_>) -> String {
    let requirement = provider.requirement;
    match provider.version.or(requirement.locked) {
        Some(version) => format!("{}@{version}", requirement.source),
        None if requirement.constraint.is_empty() => requirement.source.to_string(),
        None => format!("{}@{}", requirement.source, requirement.constraint),
    }
}

/// Each in one version, since even a patch of a prebuilt package may pin another provider. `exactly` spells that.
fn dependencies(
    project: &Project<'_>,
    package: impl Fn(Library, &str) -> String,
    exactly: &str,
) -> Vec<(String, String)> {
    let prebuilt = project.providers.bound.iter().filter_map(|(name, provider)| {
        Some((package(project.library, name), format!("{exactly}{}", provider.package_version?)))
    });
    let common = [(project.library.name(), project.library.version()), ("constructs", CONSTRUCTS)];
    common.into_iter().map(|(name, version)| (name.to_owned(), format!("{exactly}{version}"))).chain(prebuilt).collect()
}

pub fn package_json(project: &Project<'_>) -> String {
    let dependencies = dependencies(project, Library::npm_package, "");
    pretty(&json!({
        "name": project.name,
        "private": true,
        "scripts": {
            "check": "tsc",
            "get": project.command("get"),
            "synth": project.command("synth"),
            "test": "jest",
        },
        "dependencies": dependencies.into_iter().map(|(name, version)| (name, json!(version))).collect::<Map<_, _>>(),
        "devDependencies": {
            "@jest/globals": "^30.0.0",
            "@types/node": "^22.0.0",
            "jest": "^30.0.0",
            "ts-jest": "^29.4.0",
            "tsx": "^4.20.0",
            "typescript": "~5.9.3",
        },
        "jest": {
            "preset": "ts-jest",
            "testMatch": ["<rootDir>/*.test.ts"],
            "modulePathIgnorePatterns": ["<rootDir>/cdktf.out/", format!("<rootDir>/{FILES_FOLDER}/")],
        },
    }))
}

pub fn tsconfig_json() -> String {
    pretty(&json!({
        "compilerOptions": {
            "isolatedModules": true,
            "module": "node16",
            "noEmit": true,
            "noUnusedLocals": true,
            "skipLibCheck": true,
            "strict": true,
            "target": "es2022",
            "types": ["node"],
        },
        "include": ["*.ts"],
    }))
}

pub fn pyproject_toml(project: &Project<'_>) -> String {
    let dependencies = dependencies(project, Library::python_package, "==");
    let lines: String = dependencies.iter().map(|(name, version)| format!("    \"{name}{version}\",\n")).collect();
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

fn pretty(value: &Value) -> String {
    format!("{value:#}\n")
}
