//! The files of this folder that are built in. They are a crate so that a package of the core or the command line has them.

pub const GENERATOR: &str = include_str!("cdk/generator.json");
pub const LIBRARY: &str = include_str!("cdk/library.json");
pub const PREBUILT_RELEASES: &str = include_str!("cdk/releases.txt");

pub const PICTURE_STYLES: &str = include_str!("styles/picture.css");
pub const THEME: &str = include_str!("styles/theme.css");

pub const CLOUDFORMATION_TYPES: &str = include_str!("types/cloudformation.txt");
pub const DATA_STORES: &str = include_str!("types/data-stores.csv");
pub const FREE_TYPES: &str = include_str!("types/free.txt");
pub const PRICES: &str = include_str!("types/prices.csv");
pub const PROTECTED_TYPES: &str = include_str!("types/protected.txt");
pub const REPLACEMENTS: &str = include_str!("types/replacements.txt");
pub const RESOURCE_TYPES: &str = include_str!("types/resources.txt");

macro_rules! by_name {
    ($name:expr, $($known:ident)*) => {
        match $name {
            $(stringify!($known) => Some(include_bytes!(concat!("schemas/", stringify!($known), ".bin"))),)*
            _ => None,
        }
    };
}

/// A provider's compact schema. The page downloads these, and so does not link them.
pub fn schema(name: &str) -> Option<&'static [u8]> {
    by_name!(name, archive aws azurerm docker external google helm http kubernetes local null random time tls)
}
