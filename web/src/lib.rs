//! The page, the worker that runs the core for it, and the npm package's functions. Page and worker share only the [`protocol`].

#![deny(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::indexing_slicing, clippy::string_slice)]

pub mod library;
pub mod page;
pub mod protocol;
pub mod python;
pub mod work;
pub mod worker;

/// Smaller and faster than the standard library's.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();
