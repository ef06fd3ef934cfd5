//! The sources that come with the page.

use super::Pane;

macro_rules! files {
    ($folder:literal: $($name:literal),+) => {
        &[$(($name, include_str!(concat!("../../../assets/examples/", $folder, "/", $name)))),+]
    };
}

pub struct Example {
    pub title: &'static str,
    /// Names and their text.
    pub files: &'static [(&'static str, &'static str)],
    pub pane: Pane,
    /// The state or plan that its graph shows.
    pub record: Option<&'static str>,
}

pub const EMPTY: Example =
    Example { title: "An empty file", files: &[("main.tf", "")], pane: Pane::Conversion, record: None };

/// What the first visit shows.
pub const FIRST: Example = Example {
    title: "Web server (HCL)",
    files: files!("web-server": "main.tf", "variables.tf", "outputs.tf"),
    ..EMPTY
};

pub const PROGRAM: Example = Example {
    title: "Leaving CDKTF (TypeScript)",
    files: files!("leaving-cdktf": "main.ts", "work-queue.ts"),
    ..EMPTY
};

/// What cdktf 0.21 synthesizes from `leaving-cdktf/`, with `PAYMENT_TOKEN=example`.
pub const SYNTHESIZED: Example = Example {
    title: "Two stacks (cdktf.out)",
    files: files!("synthesized-app": "stacks/production/cdk.tf.json", "stacks/staging/cdk.tf.json"),
    ..EMPTY
};

pub const TIERS: Example = Example {
    title: "Dev and prod (graph)",
    files: files!("three-tiers": "main.tf", "variables.tf", "dev.tfvars", "prod.tfvars", "network/main.tf"),
    pane: Pane::Graph,
    ..EMPTY
};

pub const MIGRATION: Example = Example {
    title: "A larger server (migration)",
    files: files!("blue-green": "main.tf", "blue/main.tf", "blue/terraform.tfstate"),
    pane: Pane::Migration,
    ..EMPTY
};

pub const SERVERS: Example =
    Example { title: "Servers with count (Scaleway)", files: files!("scaleway-servers": "main.tf"), ..EMPTY };

pub const CONSTRUCT: Example = Example {
    title: "A VM construct (Python, Proxmox)",
    files: files!("proxmox-construct": "main.py", "app_vm.py", "cdktf.json"),
    ..EMPTY
};

pub const DEPLOYMENT: Example =
    Example { title: "A deployment (Kubernetes)", files: files!("kubernetes-deployment": "main.tf"), ..EMPTY };

pub const CYCLE: Example =
    Example { title: "A cycle (graph)", files: files!("cycle": "main.tf"), pane: Pane::Graph, ..EMPTY };

/// The plan is OpenTofu's, after `main.tf` was applied to a mock AWS and two resources were changed there.
pub const DRIFT: Example = Example {
    title: "Drift in a plan (graph)",
    files: files!("drift": "main.tf", "plan.json"),
    pane: Pane::Graph,
    record: Some("plan.json"),
};

pub const UNITS: Example = Example {
    title: "A Terragrunt tree (graph)",
    files: files!("terragrunt":
        "root.hcl", "network/terragrunt.hcl", "database/terragrunt.hcl", "api/terragrunt.hcl", "web/terragrunt.hcl"),
    pane: Pane::Graph,
    ..EMPTY
};

pub const ALL: &[Example] =
    &[FIRST, SERVERS, DEPLOYMENT, CONSTRUCT, PROGRAM, SYNTHESIZED, TIERS, CYCLE, DRIFT, UNITS, MIGRATION, EMPTY];
