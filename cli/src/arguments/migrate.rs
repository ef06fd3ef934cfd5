//! The arguments of `migrate`.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use twinform_core::api::Tool;

use super::shared::{Reading, one_of};

#[derive(Args)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
pub struct Migrate {
    #[command(subcommand)]
    pub command: Option<MigrateCommand>,
    #[command(flatten)]
    pub planning: Planning,
}

#[derive(Subcommand)]
pub enum MigrateCommand {
    /// Compare a real plan with what a run of the migration expects
    Verify(Verify),
}

#[derive(Args)]
pub struct Planning {
    /// What runs today: anything that convert reads, a state, `show -json` of one, or a CloudFormation template
    #[arg(long, value_name = "PATH", required_unless_present = "blue_serves")]
    pub blue: Option<String>,
    /// Blue's state, or for a template, the output of `aws cloudformation describe-stack-resources`
    #[arg(long, value_name = "FILE", requires = "blue")]
    pub blue_state: Option<String>,
    /// For a blue with no configuration: the DNS name, or the addresses, that serve today
    #[arg(long, value_name = "PLACE", value_delimiter = ',', conflicts_with = "blue")]
    pub blue_serves: Vec<String>,
    /// What should replace blue: anything that convert reads
    #[arg(long, value_name = "PATH")]
    pub green: Option<String>,
    /// Take blue's configuration as green, and build its compute anew
    #[arg(long, conflicts_with = "green")]
    pub copy: bool,
    /// Write RUNBOOK.md, plan.json and a folder for each phase, instead of the runbook to standard output
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Replace an earlier result in the output folder. Other files, states and backups stay
    #[arg(long, requires = "out")]
    pub force: bool,
    /// Copy these files too, from the folder of each configuration (repeatable)
    #[arg(long, value_name = "GLOB")]
    pub include: Vec<String>,
    /// Your own verdicts: {"version": 1, "verdicts": {"aws_sqs_queue.jobs": "share"}}
    #[arg(long, value_name = "FILE")]
    pub verdicts: Option<String>,
    /// The percentages of the traffic that green gets, step by step [default: 10,50,100]
    #[arg(long, value_name = "PERCENT", value_delimiter = ',')]
    pub steps: Vec<u8>,
    /// The number of days for which blue and green both run [default: 7]
    #[arg(long, value_name = "N")]
    pub days: Option<u32>,
    /// The suffix for green's names that must be unique [default: green]
    #[arg(long, value_name = "TEXT")]
    pub suffix: Option<String>,
    /// The program that the runbook calls
    #[arg(long, default_value = "tofu", value_parser = one_of::<Tool>())]
    pub tool: Tool,
    /// Values for the variables of both configurations (repeatable)
    #[arg(long, value_name = "FILE")]
    pub var_file: Vec<String>,
    /// Values for blue's variables, in place of those from --var-file (repeatable)
    #[arg(long, value_name = "FILE")]
    pub blue_var_file: Vec<String>,
    /// Terraform's workspace, for both configurations
    #[arg(long, value_name = "NAME")]
    pub workspace: Option<String>,
    /// Take only this stack of blue
    #[arg(long, value_name = "NAME")]
    pub blue_stack: Option<String>,
    /// Take only this stack of green
    #[arg(long, value_name = "NAME")]
    pub green_stack: Option<String>,
    /// Infracost's JSON for green
    #[arg(long, value_name = "FILE")]
    pub infracost: Option<String>,
    /// Infracost's JSON for blue
    #[arg(long, value_name = "FILE")]
    pub blue_infracost: Option<String>,
    /// A table of prices, in the form of the prices.csv that --out writes
    #[arg(long, value_name = "FILE", conflicts_with_all = ["infracost", "blue_infracost"])]
    pub prices: Option<String>,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Args)]
pub struct Verify {
    /// The output of `terraform show -json tfplan`, or - for standard input
    pub path: String,
    /// The run, as the runbook names it: 02-build-green/green
    #[arg(long)]
    pub run: String,
    /// The file that `twinform migrate` wrote
    #[arg(long, value_name = "FILE", default_value = "plan.json")]
    pub migration: String,
    /// An earlier apply of this run stopped half-way, so some expected actions may be done
    #[arg(long)]
    pub resume: bool,
}
