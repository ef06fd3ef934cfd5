//! Turns one provider's `terraform providers schema -json`, on standard input, into a file for `assets/schemas/`.

use std::error::Error;
use std::io::{Read, Write, stdin, stdout};

use twinform_core::config::Version;
use twinform_core::schema::Provider;

fn main() -> Result<(), Box<dyn Error>> {
    let version =
        std::env::args().nth(1).and_then(|text| Version::parse(&text)).ok_or("usage: compact_schema VERSION")?;
    let mut json = Vec::new();
    stdin().read_to_end(&mut json)?;
    let mut provider = Provider::all_from_json(&json)?.pop().ok_or("the input holds no provider")?;
    provider.version = Some(version);
    Ok(stdout().write_all(&provider.to_compact()?)?)
}
