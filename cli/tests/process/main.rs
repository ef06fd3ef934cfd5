//! The command line as a process: its streams, its exit status and the files it writes.

mod convert;
mod folder;
mod graph;
mod migrate;
mod output;
mod secrets;
mod stacks;
mod system;
