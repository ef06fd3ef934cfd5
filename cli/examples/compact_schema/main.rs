//! Reads one provider's schema and prebuilt packages from standard input, and writes a file for `assets/schemas/`.

mod package;

use std::error::Error;
use std::io::{Write, read_to_string, stdin, stdout};

use serde::Deserialize;
use twinform_core::internals::config::Version;
use twinform_core::internals::schema::Provider;

use package::Package;

/// What `tools/schemas.ts` writes.
#[derive(Deserialize)]
struct Input {
    version: String,
    /// The output of `terraform providers schema -json`.
    schema: String,
    packages: Vec<Package>,
}

fn main() -> Result<(), Box<dyn Error>> {
    let input: Input = serde_json::from_str(&read_to_string(stdin())?)?;
    let mut provider = Provider::all_from_json(input.schema.as_bytes())?.pop().ok_or("the schema holds no provider")?;
    provider.version = Some(Version::parse(&input.version).ok_or("the version cannot be read")?);
    for edition in &mut provider.editions {
        edition.provider.version = provider.version;
    }
    for package in &input.packages {
        provider.editions.push(package.edition_of(&provider)?);
    }
    Ok(stdout().write_all(&provider.to_compact()?)?)
}
