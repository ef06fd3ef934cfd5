//! TypeScript projects, which use npm and Jest.

use serde_json::{Map, json};

use super::language::{Language, Names, Printer};
use crate::cdk::Library;
use crate::codegen::print::typescript;
use crate::project::{FILES_FOLDER, Instructions, Project, Tooling, json_text};

pub static LANGUAGE: Language = Language {
    names: Names { option: "typescript", title: "TypeScript" },
    printer: Printer {
        print: typescript::print,
        is_reserved: typescript::is_reserved,
        extension: "ts",
        test_module: "main.test",
    },
    tooling: Tooling {
        bindings_language: "typescript",
        bindings_folder: ".gen",
        app: "npx tsx main.ts",
        manifests: &[("package.json", package_json), ("tsconfig.json", |_| tsconfig_json())],
        instructions: Instructions {
            requirements: "Node.js 22",
            install: "npm install",
            test: "npm test",
            run_task: |_, task| format!("npm run {task}"),
        },
        ignored: &["/.gen/", "/node_modules/", "/cdktf.out/"],
    },
    is_readable: true,
};

fn package_json(project: &Project) -> String {
    let dependencies = project.dependencies(Library::npm_package);
    json_text(&json!({
        "name": project.name,
        "private": true,
        "scripts": {
            "check": "tsc",
            "get": project.library_command("get"),
            "synth": project.library_command("synth"),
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

fn tsconfig_json() -> String {
    json_text(&json!({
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
