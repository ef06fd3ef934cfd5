//! Answers the page's requests. It turns each into a request of the core's `api`, and the response into what the page shows.

mod archive;
mod conversion;
mod engine;
mod exchange;
mod files;
mod graph;
mod migration;
mod problems;
mod projects;
mod workspace;

pub use engine::Engine;
pub use exchange::exchange;
