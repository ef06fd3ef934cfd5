//! The sources that come with the page.

macro_rules! files {
    ($folder:literal: $($name:literal),+) => {
        &[$(($name, include_str!(concat!("../../../assets/examples/", $folder, "/", $name)))),+]
    };
}

pub struct Example {
    pub title: &'static str,
    /// Names and their text.
    pub files: &'static [(&'static str, &'static str)],
}

/// What the first visit shows.
pub const FIRST: Example =
    Example { title: "Web server (HCL)", files: files!("web-server": "main.tf", "variables.tf", "outputs.tf") };

pub const ALL: &[Example] = &[FIRST];
