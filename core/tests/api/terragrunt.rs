//! Trees of Terragrunt units. The conformance suite compares the edges of `tests/graph/terragrunt` with Terragrunt's own.

use twinform_core::internals::Environment;
use twinform_core::internals::graph::{DEFAULT_PARALLELISM, Graph, Kind};
use twinform_core::internals::source::{Code, MemoryWorkspace, Severity};

use crate::reports::Reports;

fn graph(top: &str, files: &[(&str, &str)]) -> Graph {
    Graph::of_other(&MemoryWorkspace::from_iter(files.iter().copied()), top).unwrap()
}

/// The folder that stacks generate into is shortened to `~`.
fn edges(graph: &Graph) -> Vec<String> {
    let units = graph.nodes().filter(|(_, node)| node.kind == Kind::Unit);
    let causes = units.flat_map(|(index, _)| graph.inspect(index).outgoing);
    let mut edges: Vec<_> =
        causes.map(|cause| format!("{} > {}", cause.from, cause.to).replace(".terragrunt-stack", "~")).collect();
    edges.sort();
    edges
}

fn codes(graph: &Graph, severity: Severity) -> Vec<Code> {
    Reports::of_graph(graph).filter(|report| report.severity == severity).codes()
}

#[track_caller]
fn assert_edges(top: &str, files: &[(&str, &str)], expected: &[&str]) {
    let graph = graph(top, files);
    assert_eq!(graph.diagnostics, []);
    assert_eq!(edges(&graph), expected);
}

fn dependency(path: &str) -> String {
    format!("dependency \"it\" {{\n config_path = {path}\n}}\n")
}

fn component(keyword: &str, name: &str, source: &str, more: &str) -> String {
    format!("{keyword} \"{name}\" {{\n source = \"{source}\"\n path = \"{name}\"\n{more}\n}}\n")
}

fn autoinclude(content: &str) -> String {
    format!("autoinclude {{\n{content}}}")
}

#[test]
fn units_and_includes_may_be_json() {
    let web = r#"{
      "//": "Blocks may be repeated, or listed.",
      "include": { "path": "${find_in_parent_folders(\"root.hcl.json\")}", "expose": true },
      "dependency": { "a": { "config_path": "../${include.locals.name}" } },
      "dependency": [{ "off": { "config_path": "../absent", "enabled": "${feature.on.value}" } }],
      "feature": { "on": { "default": false } },
      "prevent_destroy": true
    }"#;
    let files = [
        ("root.hcl.json", r#"{ "locals": { "name": "a" }, "dependencies": { "paths": ["../b"] } }"#),
        ("web/terragrunt.hcl.json", web),
        ("a/terragrunt.hcl.json", "{}"),
        ("b/terragrunt.hcl", &dependency(r#""../a/terragrunt.hcl.json""#)),
    ];
    assert_edges("", &files, &["b > a", "web > a", "web > b"]);
    let graph = graph("", &files);
    let cause = graph.inspect(graph.find("web").unwrap()).outgoing.into_iter().find(|cause| cause.to == "a").unwrap();
    assert_eq!(cause.location.map(|location| (location.start.line, location.start.column)), Some((4, 46)));
}

#[test]
fn json_that_is_not_a_unit_is_an_error() {
    for text in ["{ \"dependency\": ", "\"text\"", ""] {
        assert_eq!(codes(&graph("", &[("a/terragrunt.hcl.json", text)]), Severity::Error).len(), 1, "{text}");
    }
}

#[test]
fn a_flag_has_the_default_of_the_unit_or_else_of_its_last_include() {
    let flag = |name: &str| format!("feature \"peer\" {{\n default = \"{name}\"\n}}\n");
    let unit = "include \"a\" {\n path = \"../a.hcl\"\n}\ninclude \"b\" {\n path = \"../b.hcl\"\n}\n".to_owned()
        + &dependency(r#""../${feature.peer.value}""#);
    let files = [
        ("a.hcl", &*flag("a")),
        ("b.hcl", &flag("b")),
        ("inherits/terragrunt.hcl", &unit),
        ("overrides/terragrunt.hcl", &(flag("c") + &unit)),
        ("b/terragrunt.hcl", ""),
        ("c/terragrunt.hcl", ""),
    ];
    assert_edges("", &files, &["inherits > b", "overrides > c"]);
}

#[test]
fn a_chain_of_local_values_may_be_long() {
    let links: String =
        (0..500).map(|index| format!("l{index} = coalesce(local.l{0}, local.l{0})\n", index + 1)).collect();
    let unit = format!("locals {{\n{links}l500 = \"../b\"\n}}\n{}", dependency("local.l0"));
    assert_edges("", &[("a/terragrunt.hcl", &unit), ("b/terragrunt.hcl", "")], &["a > b"]);
}

#[test]
fn a_file_is_read_even_if_some_of_its_values_are_unknown() {
    let unit = "locals {\n site = try(read_terragrunt_config(\"../site.hcl\"), {})\n}\n".to_owned()
        + &dependency("local.site.inputs.peer");
    let site = "locals {\n account = get_aws_account_id()\n}\ninputs = { peer = \"${get_terragrunt_dir()}/b\" }";
    assert_edges("", &[("a/terragrunt.hcl", &unit), ("b/terragrunt.hcl", ""), ("site.hcl", site)], &["a > b"]);
}

#[test]
fn the_top_of_a_repository_is_found_with_and_without_its_history() {
    let unit = dependency(r#""${get_repo_root()}/live/b""#);
    for marker in ["repo/.git/HEAD", "repo/.gitignore"] {
        let files = [
            (marker, ""),
            ("repo/live/.gitignore", ""),
            ("repo/live/a/terragrunt.hcl", &unit),
            ("repo/live/b/terragrunt.hcl", ""),
        ];
        assert_edges("repo/live", &files, &["a > b"]);
    }
}

#[test]
fn a_template_is_read_where_its_stack_puts_it() {
    let stack = component("unit", "store", "units/plain", "") + &component("unit", "reader", "units/reader", "");
    let files = |path: &'static str| {
        let mut files = vec![("terragrunt.stack.hcl", &*stack), ("units/plain/terragrunt.hcl", "")];
        files.push(("units/reader/terragrunt.hcl", "dependencies {\n paths = [file(\"peer.txt\")]\n}"));
        files.push(("units/reader/peer.txt", path));
        files
    };
    assert_edges("", &files("../store"), &["~/reader > ~/store"]);
    // That folder is beside the template, but not beside its copy.
    let graph = graph("", &files("../plain"));
    assert_eq!(codes(&graph, Severity::Error), [Code::MissingUnit]);
    assert!(graph.find("units/reader").is_none());
}

#[test]
fn a_template_that_no_stack_uses_is_left_out() {
    let graph = graph("", &[("catalog/a/terragrunt.hcl", &dependency("values.peer")), ("live/terragrunt.hcl", "")]);
    assert_eq!(codes(&graph, Severity::Notice).len(), graph.diagnostics.len());
    assert_eq!(Vec::from_iter(graph.nodes().map(|(_, node)| &node.address)), ["live"]);
}

#[test]
fn an_autoinclude_takes_the_place_of_the_templates_dependency() {
    let stack = component("unit", "db", "../plain", "")
        + &component("unit", "app", "../app", &autoinclude(&dependency("unit.db.path")));
    let files = [
        ("live/terragrunt.stack.hcl", &*stack),
        ("plain/terragrunt.hcl", ""),
        ("app/terragrunt.hcl", &dependency(r#""../placeholder""#)),
    ];
    assert_edges("live", &files, &["~/app > ~/db"]);
}

#[test]
fn an_autoinclude_adds_units_to_a_nested_stack() {
    let added = component("unit", "extra", "../../../reader", "values = { peer = \"../db\" }");
    let stack = component("stack", "inner", "../inner", &autoinclude(&added))
        + &component("unit", "app", "../plain", &autoinclude(&dependency("stack.inner.db.path")));
    let files = [
        ("live/terragrunt.stack.hcl", &*stack),
        ("inner/terragrunt.stack.hcl", &component("unit", "db", "../plain", "")),
        ("plain/terragrunt.hcl", ""),
        ("reader/terragrunt.hcl", &dependency("values.peer")),
    ];
    assert_edges("live", &files, &["~/app > ~/inner/~/db", "~/inner/~/extra > ~/inner/~/db"]);
}

#[test]
fn a_remote_source_is_an_error_until_it_is_generated() {
    let remote = "git::https://example.com/catalog.git//unit";
    let stack = component("unit", "db", remote, "")
        + &component("unit", "app", remote, "values = { peer = run_cmd(\"peer\") }");
    let mut files = vec![("terragrunt.stack.hcl", &*stack)];
    assert_eq!(codes(&graph("", &files), Severity::Error).len(), 2);
    let (unit, added) = (dependency("values.peer"), dependency(r#""../app""#));
    files.extend([
        (".terragrunt-stack/db/terragrunt.hcl", ""),
        (".terragrunt-stack/app/terragrunt.hcl", &unit),
        (".terragrunt-stack/app/terragrunt.values.hcl", "peer = \"../db\""),
        (".terragrunt-stack/job/terragrunt.hcl", ""),
        (".terragrunt-stack/job/terragrunt.autoinclude.hcl", &added),
    ]);
    assert_edges("", &files, &["~/app > ~/db", "~/job > ~/app"]);
}

#[test]
fn the_source_of_a_unit_wins_over_its_stale_copy() {
    let stack = component("unit", "db", "../plain", "") + &component("unit", "app", "../app", "");
    let files = [
        ("live/terragrunt.stack.hcl", &*stack),
        ("live/.terragrunt-stack/app/terragrunt.hcl", ""),
        ("plain/terragrunt.hcl", ""),
        ("app/terragrunt.hcl", &dependency(r#""../db""#)),
    ];
    assert_edges("live", &files, &["~/app > ~/db"]);
}

#[test]
fn a_unit_outside_the_tree_is_followed_into_its_stack() {
    let files = [
        ("app/terragrunt.hcl", &*dependency(r#""../base/.terragrunt-stack/db""#)),
        ("base/terragrunt.stack.hcl", &component("unit", "db", "../db", "")),
        ("db/terragrunt.hcl", &dependency(r#""../../../net""#)),
        ("net/terragrunt.hcl", ""),
    ];
    assert_edges("app", &files, &[". > ../base/~/db", "../base/~/db > ../net"]);
}

#[test]
fn an_included_unit_file_is_evaluated_where_it_is_included() {
    let files = [
        ("terragrunt.hcl", &*dependency(r#""${dirname(find_in_parent_folders("site.hcl"))}/net""#)),
        ("site/site.hcl", ""),
        ("site/app/terragrunt.hcl", "include {\n path = find_in_parent_folders()\n}"),
        ("site/net/terragrunt.hcl", ""),
    ];
    assert_edges("", &files, &["site/app > site/net"]);
}

#[test]
fn anything_that_may_hide_an_edge_is_an_error() {
    let units = [
        dependency("run_cmd(\"peer\")"),
        dependency("get_env(\"PEER\")"),
        dependency("local.absent"),
        dependency("local.a") + "locals {\n a = local.b\n b = local.a\n}",
        dependency("read_terragrunt_config(\"terragrunt.hcl\").dependency.it.config_path"),
        "dependencies {\n paths = [\"../b\", sops_decrypt_file(\"peer.yaml\")]\n}".to_owned(),
        "include {\n path = \"absent.hcl\"\n}".to_owned(),
        "include {\n path = \"../including.hcl\"\n}".to_owned(),
    ];
    for unit in units {
        let including = ("including.hcl", "include {\n path = \"other.hcl\"\n}");
        let graph = graph("", &[("a/terragrunt.hcl", &unit), ("b/terragrunt.hcl", ""), including]);
        assert_eq!(codes(&graph, Severity::Error).len(), 1, "{unit}");
        assert!(graph[graph.find("a").unwrap()].fault.is_some(), "{unit}");
        assert!(graph.order(DEFAULT_PARALLELISM).apply.is_empty(), "{unit}");
    }
    let stacks = [
        "unit \"a\" {\n source = \"../plain\"\n path = get_env(\"NAME\")\n}".to_owned(),
        "unit \"a\" {\n source = \"../plain\"\n path = \"../../a\"\n}".to_owned(),
        component("stack", "again", ".", ""),
    ];
    for stack in stacks {
        let graph = graph("live", &[("live/terragrunt.stack.hcl", &stack), ("plain/terragrunt.hcl", "")]);
        assert_eq!(codes(&graph, Severity::Error).len(), 1, "{stack}");
    }
}

#[test]
fn a_dependency_that_may_be_disabled_keeps_its_edge() {
    let unit = "dependency \"b\" {\n config_path = \"../b\"\n enabled = get_env(\"ON\") == \"yes\"\n}";
    let graph = graph("", &[("a/terragrunt.hcl", unit), ("b/terragrunt.hcl", "")]);
    assert_eq!(edges(&graph), ["a > b"]);
    assert_eq!(codes(&graph, Severity::Warning).len(), graph.diagnostics.len());
    assert_eq!(graph.diagnostics.len(), 1);
}

#[test]
fn a_variable_has_the_value_that_is_given_or_else_its_default() {
    let unit = r#"dependencies { paths = [get_env("A", "../x"), get_env("B", "../b"), try(get_env("C"), "../c")] }"#;
    let others = ["a", "b", "c"].map(|name| (format!("{name}/terragrunt.hcl"), ""));
    let workspace = MemoryWorkspace::from_iter(others.into_iter().chain([("app/terragrunt.hcl".to_owned(), unit)]));
    let mut environment = Environment { unset_others: true, ..Environment::new() };
    environment.insert("A".to_owned(), Some("../a".to_owned()));
    assert_eq!(edges(&Graph::of_other_with(&workspace, "", &environment).unwrap()), ["app > a", "app > b", "app > c"]);
}

#[test]
fn no_message_shows_what_a_variable_file_holds() {
    let token = r#"jsondecode(read_tfvars_file("secret.tfvars")).token"#;
    for (path, content) in [
        (token.to_owned(), "token = \"hunter2\""),
        (format!("{{ a = 1 }}[{token}]"), "token = \"hunter2\""),
        (token.to_owned(), "token = \"hunter2\" }"),
    ] {
        let graph = graph("", &[("a/terragrunt.hcl", &dependency(&path)), ("a/secret.tfvars", content)]);
        assert_eq!(codes(&graph, Severity::Error).len(), 1);
        assert!(!format!("{graph:?}").contains("hunter2"), "{path}");
    }
}
