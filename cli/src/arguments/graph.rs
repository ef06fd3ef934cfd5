//! The arguments of `graph` and `check`.

use std::num::NonZeroUsize;

use clap::builder::PossibleValuesParser;
use clap::{Args, ValueEnum};
use twinform_core::api::picture::{DEFAULT_PARALLELISM, Flow};
use twinform_core::api::{Form, GraphFormat, InputOptions, ValueOptions, hint_names};

use super::shared::{Reading, assignment, one_of};

#[derive(Args)]
pub struct Graph {
    /// Anything that convert reads, a state, `show -json` of a state or plan, a Terragrunt tree or a Stacks folder
    pub path: String,
    /// The output format
    #[arg(long, default_value = "json", value_parser = one_of::<GraphFormat>())]
    pub format: GraphFormat,
    /// Expand count and for_each into instances
    #[arg(long)]
    pub instances: bool,
    /// Draw variables, local values, outputs, providers and checks too
    #[arg(long)]
    pub values: bool,
    /// Also draw the edges that a longer path implies
    #[arg(long)]
    pub all_edges: bool,
    /// Also show the keys of instances that a variable file gave, or that may be secrets
    #[arg(long)]
    pub show_keys: bool,
    /// Draw this module as one node, or `all` or `none` (repeatable) [default: a large SVG folds its modules]
    #[arg(long, value_name = "ADDRESS")]
    pub fold: Vec<String>,
    /// Draw only this node, what it needs and its blast radius. In JSON, list those
    #[arg(long, value_name = "ADDRESS")]
    pub focus: Option<String>,
    /// The direction of the picture [default: what fits a screen better]
    #[arg(long, value_parser = one_of::<Flow>())]
    pub flow: Option<Flow>,
    /// How many operations run at once, for the order in JSON
    #[arg(long, value_name = "N", default_value_t = DEFAULT_PARALLELISM)]
    pub parallelism: NonZeroUsize,
    /// Take the instances and their actions from `show -json` of a plan, or from a state
    #[arg(long, value_name = "FILE")]
    pub plan: Option<String>,
    #[command(flatten)]
    pub evaluation: Evaluation,
}

#[derive(Args)]
pub struct Check {
    /// Anything that convert reads, a Terragrunt tree or a Stacks folder
    pub path: String,
    /// Text goes to standard error, and JSON to standard output
    #[arg(long, default_value = "text")]
    pub format: CheckFormat,
    /// Leave out all hints
    #[arg(long)]
    pub no_hints: bool,
    /// Leave out this hint (repeatable)
    #[arg(long, value_name = "HINT", value_parser = PossibleValuesParser::new(hint_names()))]
    pub skip: Vec<String>,
    #[command(flatten)]
    pub evaluation: Evaluation,
}

/// What decides the instances of a stack.
#[derive(Args)]
pub struct Evaluation {
    /// Values for variables, which override terraform.tfvars and *.auto.tfvars (repeatable)
    #[arg(long, value_name = "FILE")]
    pub var_file: Vec<String>,
    /// A variable's value, which overrides all files (repeatable)
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    pub var: Vec<(String, String)>,
    /// The value of terraform.workspace [default: default]
    #[arg(long, value_name = "NAME")]
    pub workspace: Option<String>,
    /// Take only this stack
    #[arg(long, value_name = "NAME")]
    pub stack: Option<String>,
    /// The form of a file, if its name does not show it
    #[arg(long, value_parser = one_of::<Form>())]
    pub from: Option<Form>,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum CheckFormat {
    Text,
    Json,
}

impl Evaluation {
    pub fn input(&self, path: String) -> InputOptions {
        InputOptions { path, stack: self.stack.clone(), from: self.from }
    }

    pub fn variables(&self) -> ValueOptions {
        let vars = self.var.iter().cloned().collect();
        ValueOptions { var_files: self.var_file.clone(), vars, workspace: self.workspace.clone() }
    }
}
