//! Buffers for long strings that are appended to.

use std::cell::RefCell;

use appendvec::AppendStr;
use rustc_hash::FxHashMap;

pub struct Buffer {
    pub(super) text: AppendStr,
    /// The text stays contiguous up to this many bytes.
    pub(super) capacity: usize,
}

/// The long results of joining, by the address of their end. One gets a buffer when it is appended to.
#[derive(Default)]
pub struct Joined<'a>(pub(super) RefCell<FxHashMap<usize, Option<&'a Buffer>>>);
