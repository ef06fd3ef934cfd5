//! What the command line accepts.

mod graph;
mod migrate;
mod shared;

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use twinform_core::api::{Bindings, Form, Library, Shape, Target};

pub use graph::{Check, CheckFormat, Graph};
pub use migrate::{Migrate, MigrateCommand, Planning, Verify};
use shared::{Reading, one_of};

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
    pub first: String,
    /// The other configuration, in any of the same forms
    #[arg(value_name = "B")]
    pub second: String,
    /// Compare only this stack, where a side has several
    #[arg(long, value_name = "NAME")]
    pub stack: Option<String>,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Args)]
pub struct Convert {
    /// The folder of a module or a CDK project, a cdktf.out folder, one file, or - for standard input
    pub path: String,
    /// The output format
    #[arg(long, value_parser = one_of::<Target>())]
    pub to: Target,
    /// The form of a file, if its name does not show it
    #[arg(long, value_parser = one_of::<Form>())]
    pub from: Option<Form>,
    /// Convert only this stack
    #[arg(long, value_name = "NAME")]
    pub stack: Option<String>,
    /// With --to hcl: swap hashed names for readable ones, and write the moved blocks
    #[arg(long)]
    pub rename: bool,
    /// What the module becomes in code
    #[arg(long = "as", value_name = "SHAPE", default_value = "stack", value_parser = one_of::<Shape>())]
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
    #[arg(long, default_value = "cdktn", value_parser = one_of::<Library>())]
    pub library: Library,
    /// Where provider classes come from [default: prebuilt, where a package fits the configuration]
    #[arg(long, value_parser = one_of::<Bindings>())]
    pub bindings: Option<Bindings>,
    #[command(flatten)]
    pub reading: Reading,
}
