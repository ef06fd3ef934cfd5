//! A module that has been read, to code or JSON.

use serde::{Deserialize, Serialize};

use crate::cdk::{Bindings, Library, Providers};
use crate::codegen::print::typescript;
use crate::input::Input;
use crate::project::{self, FILES_FOLDER};
use crate::schema::{self, Schemas};
use crate::source::{Diagnostic, Workspace, path};
use crate::{codegen, json};

#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Options {
    pub target: Target,
    pub library: Library,
    /// By default, prebuilt where there is a package that the module may run with.
    pub bindings: Option<Bindings>,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Target {
    #[default]
    TypeScript,
    /// What the code synthesizes.
    Json,
}

#[derive(Debug, Clone)]
pub struct Conversion {
    /// Those of reading too, in source order.
    pub diagnostics: Vec<Diagnostic>,
    /// Absent if any diagnostic is an error.
    pub output: Option<Output>,
}

#[derive(Debug, Clone)]
pub struct Output {
    /// The text of the main file.
    pub main: String,
    /// Everything that belongs in the output folder, the main file first.
    pub files: Vec<OutputFile>,
}

#[derive(Debug, Clone)]
pub struct OutputFile {
    /// Relative, and never leaving the output folder.
    pub path: String,
    pub content: Content,
}

#[derive(Debug, Clone)]
pub enum Content {
    Text(String),
    /// The file at this path of the workspace.
    Copy(String),
}

pub fn convert(workspace: &dyn Workspace, input: &Input, schemas: &Schemas, options: &Options) -> Conversion {
    let (mut config, mut diagnostics) = (input.config.clone(), input.diagnostics.clone());
    let schemas = schemas.for_module(&config);
    schema::conform(&mut config, &schemas);
    schema::check(&config, &schemas, &mut diagnostics);
    let carried = project::carry(workspace, &input.folder, &mut config, &mut diagnostics);
    json::prepare(&mut config, &schemas);
    diagnostics.sort_by_key(|diagnostic| diagnostic.span);
    diagnostics.dedup();
    if diagnostics.iter().any(Diagnostic::is_error) {
        return Conversion { diagnostics, output: None };
    }

    let providers = Providers::choose(&schemas, options.library, options.bindings);
    let text = |path: &str, text: String| OutputFile { path: path.to_owned(), content: Content::Text(text) };
    let (main, mut files, files_folder) = match options.target {
        Target::Json => {
            let main = json::write(&config, &providers, options.library);
            (main.clone(), vec![text("cdk.tf.json", main)], "")
        }
        Target::TypeScript => {
            let files_folder = (!carried.is_empty()).then_some(FILES_FOLDER);
            let generating =
                codegen::Options { library: options.library, files_folder, is_reserved: typescript::is_reserved };
            let main = typescript::print(&codegen::generate(&config, &providers, &generating));
            (
                main.clone(),
                vec![text("main.ts", main), text("cdktf.json", project::cdktf_json(&providers))],
                FILES_FOLDER,
            )
        }
    };
    files.extend(
        carried.into_iter().map(|(place, source)| OutputFile {
            path: path::join(files_folder, &place),
            content: Content::Copy(source),
        }),
    );
    Conversion { diagnostics, output: Some(Output { main, files }) }
}
