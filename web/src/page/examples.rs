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
    pub opens_graph: bool,
}

/// What the first visit shows.
pub const FIRST: Example = Example {
    title: "Web server (HCL)",
    files: files!("web-server": "main.tf", "variables.tf", "outputs.tf"),
    opens_graph: false,
};

pub const PROGRAM: Example = Example {
    title: "Leaving CDKTF (TypeScript)",
    files: files!("leaving-cdktf": "main.ts", "work-queue.ts"),
    opens_graph: false,
};

/// What cdktf 0.21 synthesizes from `leaving-cdktf/`, with `PAYMENT_TOKEN=example`.
pub const SYNTHESIZED: Example = Example {
    title: "Two stacks (cdktf.out)",
    files: files!("synthesized-app": "stacks/production/cdk.tf.json", "stacks/staging/cdk.tf.json"),
    opens_graph: false,
};

pub const TIERS: Example = Example {
    title: "Dev and prod (graph)",
    files: files!("three-tiers": "main.tf", "variables.tf", "dev.tfvars", "prod.tfvars", "network/main.tf"),
    opens_graph: true,
};

pub const ALL: &[Example] = &[FIRST, PROGRAM, SYNTHESIZED, TIERS];
