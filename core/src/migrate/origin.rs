//! What manages blue today, and the inventory that is read from it.

use super::cloudformation::DeployedStack;
use super::inventory::{self, Inventory, State};
use super::options::{Blue, Configuration, Options};
use super::{backend, stack};
use crate::graph;
use crate::schema::Schemas;
use crate::source::{Diagnostic, Workspace};

/// `state_file` is the path of blue's state. It is `None` if no state was given, or only its `show -json` output.
pub enum Origin {
    Configuration {
        stack: Box<stack::Stack>,
        state_file: Option<String>,
    },
    State {
        state_file: Option<String>,
    },
    CloudFormation(DeployedStack),
    /// Blue was made by hand, and only its DNS name or its IP addresses are known.
    Unmanaged,
}

impl Origin {
    pub fn has_state(&self) -> bool {
        matches!(self, Self::Configuration { .. } | Self::State { .. })
    }
}

pub fn read(
    workspace: &dyn Workspace,
    blue: Blue<'_>,
    green: &Inventory,
    schemas: &Schemas,
    options: &Options,
    warnings: &mut Vec<Diagnostic>,
) -> Result<(Origin, Inventory), Diagnostic> {
    match blue {
        Blue::Configuration(configuration) => read_configuration(workspace, configuration, schemas, options, warnings),
        Blue::File(file) if graph::is_record_at(workspace, file) => {
            let state = State::read(workspace, file)?;
            let state_file = state.is_state_file.then(|| file.to_owned());
            Ok((Origin::State { state_file }, state.into_inventory(green)?))
        }
        Blue::File(file) => {
            let stack = DeployedStack::read(workspace, file, options.blue_state.as_deref())?;
            let inventory = inventory::of_cloudformation(&stack);
            Ok((Origin::CloudFormation(stack), inventory))
        }
        Blue::Serving(endpoints) => Ok((Origin::Unmanaged, inventory::of_endpoints(endpoints, green)?)),
    }
}

fn read_configuration(
    workspace: &dyn Workspace,
    configuration: Configuration<'_>,
    schemas: &Schemas,
    options: &Options,
    warnings: &mut Vec<Diagnostic>,
) -> Result<(Origin, Inventory), Diagnostic> {
    let variable_files = options.blue_variable_files.as_ref().unwrap_or(&options.variable_files);
    let stack = stack::prepare("Blue", workspace, configuration, variable_files, schemas, options, warnings)?;
    let local_state = backend::local_state(&stack, options).filter(|file| workspace.kind(file).is_some());
    let file = options.blue_state.clone().or(local_state);
    let state = file.as_ref().map(|file| State::read(workspace, file)).transpose()?;
    let state_file = file.filter(|_| state.as_ref().is_some_and(|state| state.is_state_file));
    let inventory = inventory::of_configuration(&stack, state, warnings)?;
    Ok((Origin::Configuration { stack: stack.into(), state_file }, inventory))
}
