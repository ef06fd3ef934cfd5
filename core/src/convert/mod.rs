//! Converts stacks that have been read to code, JSON or HCL.

mod alone;
mod conversion;
mod needs;
mod options;
mod output;
mod pipeline;
mod round_trip;
mod target;
mod writing;

pub use alone::convert_alone;
pub use conversion::Conversion;
pub use needs::{Needs, holds_private_values};
pub use options::{Options, Shape};
#[cfg(feature = "internals")]
pub use output::{Output, OutputStack};
pub(crate) use pipeline::hcl_folder;
pub use pipeline::{convert, convert_unchecked};
pub use round_trip::RoundTrip;
#[cfg(feature = "internals")]
pub use round_trip::round_trip;
pub use target::Target;
