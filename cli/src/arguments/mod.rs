//! What the command line accepts.

mod graph;
mod migrate;

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use twinform_core::cdk;

pub use graph::{Check, CheckFormat, Evaluation, Graph, GraphFormat};
pub use migrate::{Migrate, MigrateCommand, Planning, Tool, Verify};

const EXAMPLES: &str = "\
Examples:
  twinform convert ./infra --to typescript
  twinform convert ./infra --to typescript --out ./infra-cdk
  twinform convert ./modules/vm --to python --as construct --name web --out ./vm-cdk
  twinform convert main.tf --to json
  twinform convert ./cdktf.out --to hcl --rename --out ./infra
  twinform convert ./infra-cdk --to hcl --env STAGE=prod --out ./infra
  twinform convert ./infra-cdk --to hcl --env-file prod.env --unset-others --out ./infra
  twinform diff ./cdktf.out ./infra
  twinform graph ./infra --format svg > graph.svg
  twinform graph ./infra --instances --var-file prod.tfvars --format mermaid
  twinform graph ./infra --plan plan.json --focus aws_vpc.main --format dot
  twinform check ./infra --skip unprotected-data
  twinform migrate --blue ./old --blue-state old.tfstate --green ./new --out ./migration
  twinform migrate --blue stack.yaml --blue-state resources.json --green ./new --out ./migration
  terraform show -json tfplan | twinform migrate verify - --run 02-build-green/green
  terraform providers schema -json > schema.json
  twinform convert . --to typescript --schema schema.json

Exit status: 0 done, 1 the input has errors or diff or verify found differences, 2 wrong call.";

/// Converts Terraform and OpenTofu configurations to typed construct code and back, draws their graph, and plans migrations.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Convert a module to another form
    #[command(after_help = EXAMPLES)]
    Convert(Convert),
    /// Compare two configurations, in any forms, by what they mean to Terraform
    #[command(after_help = EXAMPLES)]
    Diff(Diff),
    /// Show what depends on what, and in which order it is applied
    #[command(after_help = EXAMPLES)]
    Graph(Graph),
    /// Find errors, cycles, and what ties a configuration to one tool or version
    #[command(after_help = EXAMPLES)]
    Check(Check),
    /// Plan a migration from the infrastructure that runs today (blue) to a new configuration (green)
    #[command(after_help = EXAMPLES)]
    Migrate(Box<Migrate>),
}

#[derive(Args)]
pub struct Diff {
    /// Anything that convert reads, or a folder with one folder for each stack
    #[arg(value_name = "A")]
    pub first: PathBuf,
    /// The other configuration, in any of the same forms
    #[arg(value_name = "B")]
    pub second: PathBuf,
    /// Compare only this stack, where a side has several
    #[arg(long, value_name = "NAME")]
    pub stack: Option<String>,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Args)]
pub struct Convert {
    /// The folder of a module or a CDK project, a cdktf.out folder, one file, or - for standard input
    pub path: PathBuf,
    /// The output format
    #[arg(long)]
    pub to: Target,
    /// The form of a file, if its name does not show it
    #[arg(long)]
    pub from: Option<Form>,
    /// Convert only this stack
    #[arg(long, value_name = "NAME")]
    pub stack: Option<String>,
    /// With --to hcl: swap hashed names for readable ones, and write the moved blocks
    #[arg(long)]
    pub rename: bool,
    /// What the module becomes in code
    #[arg(long = "as", value_name = "SHAPE", default_value = "stack")]
    pub shape: Shape,
    /// With --as construct: the name of the module block that the class replaces [default: the folder's name]
    #[arg(long)]
    pub name: Option<String>,
    /// Write a whole project into this folder, instead of the main file to standard output
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Replace an earlier result in the output folder. Other files and states stay
    #[arg(long, requires = "out")]
    pub force: bool,
    /// Copy these files too, or with a leading !, leave them out (repeatable)
    #[arg(long, value_name = "GLOB")]
    pub include: Vec<String>,
    /// The construct library to write code for
    #[arg(long, default_value = "cdktn")]
    pub library: Library,
    /// Where provider classes come from [default: prebuilt, where a package fits the configuration]
    #[arg(long)]
    pub bindings: Option<Bindings>,
    #[command(flatten)]
    pub reading: Reading,
}

/// What any input may need besides its own files.
#[derive(Args)]
pub struct Reading {
    /// The output of `terraform providers schema -json`, for other providers or versions (repeatable)
    #[arg(long, value_name = "FILE")]
    pub schema: Vec<PathBuf>,
    /// For code: an environment variable's value. If it only passes through, it goes into a variable file (repeatable)
    #[arg(long, value_name = "NAME=VALUE")]
    pub env: Vec<String>,
    /// For code: a file of NAME=VALUE lines. --env and --unset override it (repeatable)
    #[arg(long, value_name = "FILE")]
    pub env_file: Vec<PathBuf>,
    /// For code: an environment variable that is not set (repeatable)
    #[arg(long, value_name = "NAME")]
    pub unset: Vec<String>,
    /// For code: every environment variable that is not given is not set
    #[arg(long)]
    pub unset_others: bool,
}

pub fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').filter(|(name, _)| !name.is_empty()).ok_or("write it as NAME=VALUE")?;
    Ok((name.to_owned(), value.to_owned()))
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Target {
    Typescript,
    Python,
    /// What the code synthesizes: cdk.tf.json
    Json,
    /// Terraform's own syntax
    Hcl,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Shape {
    /// A stack, with every address kept
    Stack,
    /// A reusable class, with the moved blocks that lead to it
    Construct,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Form {
    Hcl,
    Json,
    Typescript,
    Python,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Library {
    /// CDK Terrain 0.24
    Cdktn,
    /// The archived CDK for Terraform 0.21
    Cdktf,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Bindings {
    /// Published packages
    Prebuilt,
    /// Made by the library's `get` command
    Generated,
}

impl From<Target> for twinform_core::Target {
    fn from(target: Target) -> Self {
        match target {
            Target::Typescript => Self::TypeScript,
            Target::Python => Self::Python,
            Target::Json => Self::Json,
            Target::Hcl => Self::Hcl,
        }
    }
}

impl From<Form> for twinform_core::Form {
    fn from(form: Form) -> Self {
        match form {
            Form::Hcl => Self::Hcl,
            Form::Json => Self::Json,
            Form::Typescript => Self::TypeScript,
            Form::Python => Self::Python,
        }
    }
}

impl From<Library> for cdk::Library {
    fn from(library: Library) -> Self {
        match library {
            Library::Cdktn => Self::Cdktn,
            Library::Cdktf => Self::Cdktf,
        }
    }
}

impl From<Bindings> for cdk::Bindings {
    fn from(bindings: Bindings) -> Self {
        match bindings {
            Bindings::Prebuilt => Self::Prebuilt,
            Bindings::Generated => Self::Generated,
        }
    }
}
