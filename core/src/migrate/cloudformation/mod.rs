//! A CloudFormation stack as blue: which resources it has, and the commands that make it give them up without loss.

mod change_set;
pub mod commands;
mod deletion_effects;
mod edit;
mod json;
mod listing;
mod listing_risks;
mod references;
mod resolve;
mod similar_types;
mod stack;
mod table;
mod template;
#[cfg(test)]
mod tests;
mod yaml;

pub use change_set::ChangeSet;
pub use commands::StackCommand;
pub use listing_risks::listing_risks;
pub use similar_types::may_be_same_type;
pub use stack::DeployedStack;
pub use template::Template;
