//! Which nodes a view shows, and how each format writes them.

use twinform_core::internals::graph::{Memory, Picture, View};

use super::{graph_of, picture, resources};
use crate::module::Module;

const STACK: &str = r#"
variable "size" { default = 2 }
resource "t" "zone" {}
module "net" {
  source = "./net"
  zone   = t.zone.id
}
resource "t" "server" {
  count = var.size
  ids   = [module.net.subnet, t.zone.id]
}
data "t" "apart" {}"#;

const NETWORK: &str = r#"
variable "zone" {}
resource "t" "subnet" { zone = var.zone }
output "subnet" { value = t.subnet.id }"#;

fn shown(view: View) -> String {
    let graph = Module::of(&[("main.tf", STACK), ("net/main.tf", NETWORK)]).graph();
    let items = picture(graph, &view).draw(&mut Memory::default()).1;
    let mut addresses = Vec::from_iter(items.into_iter().map(|item| item.address));
    addresses.sort();
    addresses.join(" ")
}

#[test]
fn a_view_chooses_the_nodes() {
    assert_eq!(shown(View::default()), "data.t.apart module.net module.net.t.subnet t.server t.zone");
    assert_eq!(shown(View { folds_all: true, ..View::default() }), "data.t.apart module.net t.server t.zone");
    assert_eq!(
        shown(View { focus: Some("module.net.t.subnet".to_owned()), instances: true, ..View::default() }),
        "module.net module.net.t.subnet t.server[0] t.server[1] t.zone"
    );
    assert!(shown(View { values: true, ..View::default() }).ends_with("module.net.var.zone t.server t.zone var.size"));
}

#[test]
fn a_focus_works_for_blocks_and_instances() {
    let focused =
        |address: &str, instances| shown(View { focus: Some(address.to_owned()), instances, ..View::default() });
    assert_eq!(focused("t.server", true), "module.net module.net.t.subnet t.server[0] t.server[1] t.zone");
    assert_eq!(focused("t.server[1]", true), "module.net module.net.t.subnet t.server[1] t.zone");
    assert_eq!(focused("t.server[1]", false), "module.net module.net.t.subnet t.server t.zone");
}

#[test]
fn a_search_shows_what_the_view_leaves_out() {
    let found = |words: &str| {
        let graph = Module::of(&[("main.tf", STACK), ("net/main.tf", NETWORK)]).graph();
        let picture = Picture::with_search(graph.into(), &View::default(), words);
        let items = picture.draw(&mut Memory::default()).1;
        Vec::from_iter(picture.found().into_iter().map(|item| items[item].address.clone())).join(" ")
    };
    assert_eq!(
        ["SIZE", "server[1]", "server", "absent", " "].map(found),
        ["var.size", "t.server[1]", "t.server", "", ""]
    );
}

#[test]
fn dot_and_mermaid_have_the_direction_of_the_svg() {
    for (stack, heading) in [("a; b: a; c: b; d: c", "BT"), ("a; b: a; c: a; d: a; e: a", "RL")] {
        let picture = picture(graph_of(&resources(stack)), &View::default());
        assert!(
            picture.dot().contains(&format!("rankdir = {heading}"))
                && picture.mermaid().starts_with(&format!("flowchart {heading}"))
        );
    }
}

#[test]
fn a_view_that_an_earlier_version_saved_is_read() {
    let view: View = serde_json::from_str(r#"{"folds_all": true, "fold_exceptions": ["module.net"]}"#).unwrap();
    assert_eq!(shown(view), "data.t.apart module.net module.net.t.subnet t.server t.zone");
}

#[test]
fn dot_and_mermaid_group_modules_and_leave_out_implied_edges() {
    let picture = picture(Module::of(&[("main.tf", STACK), ("net/main.tf", NETWORK)]).graph(), &View::default());
    let shown = [STACK, NETWORK, &picture.dot(), &picture.mermaid()].map(str::trim).join("\n────\n");
    insta::with_settings!({ omit_expression => true, prepend_module_to_snapshot => false }, {
        insta::assert_snapshot!("dot-and-mermaid", shown);
    });
}

#[test]
fn names_are_escaped_in_every_format() {
    let graph = graph_of(r#"resource "t" "a" { for_each = toset(["<b>&\"\\`*\n]"]) }"#);
    let picture = picture(graph, &View { instances: true, ..View::default() });
    assert!(picture.svg(&mut Memory::default()).contains(r#"<title>t.a["&lt;b&gt;&amp;\"\\`*\n]"]</title>"#));
    assert!(picture.dot().contains(r#"label = "a[\"<b>&amp;\\\"\\\\`*\\n]\"]\nt""#), "{}", picture.dot());
    let label = r#"n0("a#91;#34;#60;b#62;#38;#92;#34;#92;#92;#96;#42;#92;n#93;#34;#93;<br>t")"#;
    assert!(picture.mermaid().contains(label), "{}", picture.mermaid());
}

#[test]
fn no_secret_of_the_configuration_is_shown() {
    let graph = graph_of(
        r#"
        variable "marked" {
          default   = "hunter2"
          sensitive = true
        }
        variable "db_password" { default = "hunter2" }
        locals {
          derived = upper("${var.marked}")
          plain   = "visible"
        }
        module "m" { source = "git::https://me:hunter2@example.com/m.git?sshkey=hunter2" }"#,
    );
    let json =
        picture(graph, &View::default()).json(twinform_core::internals::graph::DEFAULT_PARALLELISM, &str::to_owned);
    assert!(json.contains("visible") && json.contains("example.com/m.git"));
    assert!(!json.to_lowercase().contains("hunter2"), "{json}");
}
