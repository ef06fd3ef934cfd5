//! States that old releases wrote, and states and plans with other text around them.

use serde_json::{Value, json};
use twinform_core::internals::graph::{Graph, Inspection, Settings, is_record};
use twinform_core::internals::migrate::{Blue, Configuration, FileRole, Options, migrate, role_of_file};
use twinform_core::internals::source::private::is_private;
use twinform_core::internals::source::{Code, MemoryWorkspace};
use twinform_core::internals::{Layout, Target};

use crate::module::{Module, project};
use crate::reports::{Reports, assert_one_message_per_cause, error};

fn graph_of(name: &str, text: &str) -> Graph {
    Graph::of_other(&MemoryWorkspace::from_iter([(name, text)]), name)
        .unwrap_or_else(|| panic!("not a state or a plan: {text}"))
}

fn inspect(graph: &Graph, address: &str) -> Inspection {
    graph.inspect(graph.find(address).unwrap())
}

fn needs(graph: &Graph, address: &str) -> Vec<String> {
    let mut needs = inspect(graph, address).needs;
    needs.sort();
    needs
}

fn addresses(graph: &Graph) -> Vec<&str> {
    graph.nodes().map(|(_, node)| node.address.as_str()).collect()
}

fn stored(module: Option<&str>, mode: &str, name: &str, depends_on: &[&str]) -> Value {
    json!({ "module": module, "mode": mode, "type": "t", "name": name, "instances": [{ "depends_on": depends_on }] })
}

#[test]
fn dependencies_in_an_old_state_are_relative_to_their_module() {
    let resources = [
        stored(None, "managed", "vpc", &[]),
        stored(None, "managed", "nat", &[]),
        stored(None, "managed", "key", &[]),
        stored(None, "data", "image", &[]),
        stored(None, "managed", "web", &["t.vpc[0]", "t.nat.1", "t.key.*", "data.t.image", "t.gone", "odd"]),
        stored(None, "managed", "dns", &["module.net.address"]),
        stored(Some("module.net"), "managed", "vpc", &[]),
        stored(Some("module.net"), "managed", "subnet", &["t.vpc"]),
        stored(Some("module.network"), "managed", "other", &[]),
    ];
    let graph = graph_of("old.tfstate", &json!({ "version": 4, "resources": resources }).to_string());
    assert_eq!(needs(&graph, "t.web"), ["data.t.image", "t.key", "t.nat", "t.vpc"]);
    assert_eq!(needs(&graph, "module.net.t.subnet"), ["module.net.t.vpc"]);
    let of_module = needs(&graph, "t.dns");
    assert!(of_module.contains(&"module.net.t.subnet".to_owned()), "{of_module:?}");
    assert!(of_module.iter().all(|address| !address.starts_with("module.network")), "{of_module:?}");
}

#[test]
fn show_json_of_an_old_release_gets_its_module_prefixes_and_instance_keys() {
    for (release, dependency) in [("0.12.6", "t.vpc"), ("0.12.29", "module.net.t.vpc")] {
        let subnet = |index| json!({ "address": "t.subnet", "index": index, "depends_on": [dependency] });
        let inner = json!({ "address": "module.net", "resources": [{ "address": "t.vpc" }, subnet(0), subnet(1)] });
        let root = json!({ "resources": [{ "address": "t.vpc" }], "child_modules": [inner] });
        let shown = json!({ "format_version": "0.1", "terraform_version": release, "values": { "root_module": root } });
        let graph = graph_of("state.json", &shown.to_string());
        assert_eq!(needs(&graph, "module.net.t.subnet"), ["module.net.t.vpc"], "{release}");
        assert_eq!(inspect(&graph, "module.net.t.subnet").instances.unwrap().len(), 2);
    }
}

#[test]
fn a_migration_reads_a_state_in_a_log_and_refuses_flat_attributes() {
    let state = |field: &str| {
        let resource = json!({ "mode": "managed", "type": "t", "name": "a", "instances": [{ field: { "id": "1" } }] });
        json!({ "version": 4, "lineage": "a", "resources": [resource] }).to_string()
    };
    let planned = |blue: &str| {
        let workspace = MemoryWorkspace::from_iter([("blue", blue), ("green/main.tf", "resource \"t\" \"a\" {}")]);
        let input = &twinform_core::internals::read(&workspace, "green", None);
        let green = Configuration { input, stack: &input.stacks[0] };
        migrate(&workspace, Blue::File("blue"), green, &Default::default(), &Options::default())
    };
    let from_log = planned(&format!("$ terraform state pull\n{}\n", state("attributes"))).unwrap();
    assert_eq!(Vec::from_iter(from_log.plan.resources.iter().map(|resource| &resource.address)), ["t.a"]);
    let flat = state("attributes_flat");
    let refusal = Reports::new([&planned(&flat).err().unwrap()], &Default::default());
    refusal.assert_first(error(Code::InvalidStateOrPlan).with("terraform refresh"));
    assert_eq!(addresses(&graph_of("old.tfstate", &flat)), ["t.a"]);
}

#[test]
fn an_unreadable_address_is_an_error() {
    let graph = graph_of("plan.json", &plan("t.a[").to_string());
    Reports::of_graph(&graph).assert_first(error(Code::InvalidStateOrPlan).with_all(&["plan.json", "t.a["]));
}

fn plan(address: &str) -> Value {
    json!({
        "format_version": "1.2",
        "terraform_version": "1.9.0",
        "planned_values": {},
        "resource_changes": [{ "address": address, "change": { "actions": ["create"], "after": { "a": "5%" } } }],
    })
}

fn logs() -> Vec<String> {
    let plan = plan("t.queue");
    let (escaped, long) = (plan.to_string().replace('%', "%25"), "Initializing the backend...\n".repeat(500));
    let version = json!({ "terraform_version": "1.9.0", "platform": "linux_amd64", "provider_selections": {} });
    vec![
        format!("[command]/tmp/terraform-bin show -json out\n{plan}\n::debug::stdout: {escaped}%0A\n"),
        format!("# Made by the nightly job\n{plan:#}\n"),
        format!("/* Made by\n the nightly job */ {plan}"),
        format!("{plan}\r\nJob succeeded\r\n"),
        format!("{long}{version}\n{plan}\n{plan}\n"),
        format!("Terraform will perform the following actions:\n  + resource \"t\" \"queue\" {{\n    }}\n{plan}\n"),
        format!("[live/queue] {plan}\n"),
        format!("$ terraform show -json out\n{plan:#}\n$ "),
        format!("export TF_LOG=1\n{plan}\nme@host:~$ "),
        format!("{{\"level\":\"info\"}}\n{plan}\n"),
        format!("{}{plan}", long.repeat(6)),
        format!("{plan:#}").lines().map(|line| format!("\x1b[1;32m{line}\x1b[0m\r\n")).collect(),
        plan.to_string().replace('{', "\x1b[1;39m{\x1b[0m"),
        format!("{plan:#}").lines().zip(7..).map(|(line, time)| format!("[{time}s] {line}\n")).collect(),
        format!("{plan:#}")
            .lines()
            .zip(7..)
            .map(|(line, time)| format!("\x1b[2mplan 0:{time}\x1b[0m {line}\n"))
            .collect(),
        format!("Run jq .\n{plan:#}\nDone").lines().map(|line| format!("2031-05-06T07:08:09.1Z {line}\n")).collect(),
    ]
}

#[test]
fn a_plan_in_a_log_is_read_wherever_a_plan_is_accepted() {
    for log in logs() {
        let pasted = Layout::name_for(&log).unwrap_or_else(|| panic!("no name: {log}"));
        for name in ["plan.json", "job.log", "output", "main.tf", "main.ts", pasted] {
            assert!(is_private(name, log.as_bytes()), "{log}");
            let graph = graph_of(name, &log);
            assert_eq!((addresses(&graph), graph.is_plan), (vec!["t.queue"], true), "{name}: {log}");
            assert_eq!(role_of_file(name, log.as_bytes()), Some(FileRole::Plan));
        }
        let settings = Settings { record: Some("job.txt".to_owned()), ..Settings::default() };
        let module = Module::of(&[("main.tf", "resource \"t\" \"queue\" {}"), ("job.txt", &log)]);
        assert!(module.graph_with(&settings).is_plan, "{log}");

        let reports = Module::of(&[("main.tf", &log)]).reports_with(&project(Target::TypeScript));
        assert_eq!(reports.codes().first(), Some(&Code::StateOrPlanAsInput), "{log}");
    }
}

#[test]
fn a_log_without_exactly_one_complete_plan_is_refused() {
    let (first, second) = (plan("t.a").to_string(), plan("t.b").to_string());
    let cases = [
        (format!("One\n{first}\nTwo\n{second}\n"), "two plans", &[2][..]),
        (format!("One\n{}", &first[..100]), "broken", &[]),
        (format!("level=info msg={first:?}\n"), "broken", &[]),
        ("$ tofu plan\n12:00 OpenTofu will perform the following actions:\n".to_owned(), "printed", &[]),
        (format!("One\n{first}\nTwo\n{}", &second[..100]), "broken", &[]),
    ];
    assert_one_message_per_cause(&cases.map(|(log, cause, numbers)| {
        let graph = graph_of("job.log", &log);
        Reports::of_graph(&graph).assert_are(&[error(Code::InvalidStateOrPlan).with("job.log").with_numbers(numbers)]);
        assert!(addresses(&graph).is_empty());
        (cause, graph.diagnostics[0].message.clone())
    }));
}

#[test]
fn a_configuration_that_quotes_a_plan_is_not_a_plan() {
    let plan = plan("t.a");
    for (name, text) in [
        ("main.tf", format!("locals {{\n  sample = <<EOT\n{plan}\nEOT\n}}\n")),
        ("main.tf", format!("# {plan}\nlocals {{\n  a = 1\n}}\n")),
        ("main.tf.json", format!("{{\"locals\": {{\"samples\": [\n{plan}\n]}}}}")),
    ] {
        assert!(!is_record(name, text.as_bytes()), "{text}");
        assert!(Module::of(&[(name, &text)]).convert(Target::Hcl).1.output.is_some(), "{text}");
    }
}

#[test]
fn a_binary_plan_is_recognized_under_any_name() {
    let zip = |names: &[&str]| {
        let mut writer = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
        names.iter().for_each(|name| writer.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap());
        writer.finish().unwrap().into_inner()
    };
    for (name, bytes) in [("out", zip(&["tfplan", "tfstate"])), ("main.tf", zip(&["tfconfig/modules.json", "tfplan"]))]
    {
        assert!(is_record(name, &bytes) && is_private(name, &bytes));
        assert_eq!(role_of_file(name, &bytes), Some(FileRole::Plan));
        let graph = Graph::of_other(&MemoryWorkspace::from_iter([(name, bytes)]), name).unwrap();
        Reports::of_graph(&graph).assert_first(error(Code::BinaryPlan).with_all(&[name, "show -json"]));
    }
    assert!(!is_record("a.zip", &zip(&["tfplan.json"])));
}
