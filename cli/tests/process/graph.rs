//! `twinform graph` and `twinform check`.

use serde_json::{Value, json};

use crate::folder::{Folder, assert_contains};

const STACK: &str = r#"variable "size" { default = 1 }
resource "aws_s3_bucket" "logs" {}
resource "terraform_data" "reader" {
  count = var.size
  input = aws_s3_bucket.logs.id
}
"#;

fn parse(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn the_graph_is_json_with_the_line_of_each_edge() {
    let folder = Folder::with(&[("infra/main.tf", STACK), ("prod.tfvars", "size = 2")]);
    let graph = parse(&folder.run("graph infra").stdout);
    let edge = json!({
        "from": "terraform_data.reader", "to": "aws_s3_bucket.logs",
        "argument": "input", "file": "infra/main.tf", "line": 5, "column": 11,
    });
    assert!(graph["edges"].as_array().unwrap().contains(&edge), "{graph:#}");

    let prod = parse(&folder.run("graph infra --var-file prod.tfvars --parallelism 1").stdout);
    assert_eq!(
        prod["apply"],
        json!([["aws_s3_bucket.logs"], ["terraform_data.reader[0]"], ["terraform_data.reader[1]"]])
    );
}

#[test]
fn a_cycle_is_an_error_and_still_has_its_picture() {
    let run = Folder::with(&[])
        .pipe("graph - --format mermaid", &STACK.replace("{}", "{ bucket = terraform_data.reader[0].id }"));
    assert_eq!(run.status, 1);
    assert_contains(&run.stderr, "error[dependency-cycle]");
    assert_contains(&run.stdout, "n0 ==> n1");
}

#[test]
fn an_unknown_focus_is_a_wrong_call() {
    let run = Folder::with(&[("main.tf", STACK)]).run("graph . --focus aws_s3_bucket.log");
    assert_eq!(run.status, 2);
    assert_contains(&run.stderr, "aws_s3_bucket.logs");
}

#[test]
fn hints_fail_nothing_and_can_be_switched_off() {
    let folder = Folder::with(&[("main.tf", STACK)]);
    let run = folder.run("check .");
    assert_eq!(run.status, 0);
    for part in ["Terraform 1.4", "OpenTofu 1.6", "0 errors, 0 warnings, 1 hint"] {
        assert_contains(&run.stdout, part);
    }
    assert_contains(&run.stderr, "hint[unprotected-data]");
    assert_contains(&run.stderr, "main.tf:2:1");
    assert_eq!(parse(&folder.run("check . --format json").stdout)["problems"][0]["rule"], "unprotected-data");
    for option in ["--no-hints", "--skip unprotected-data"] {
        assert_eq!(parse(&folder.run(&format!("check . --format json {option}")).stdout)["problems"], json!([]));
    }
}

#[test]
fn a_schema_error_fails_the_check() {
    let run = Folder::with(&[("main.tf", "resource \"random_id\" \"a\" {}")]).run("check .");
    assert_eq!(run.status, 1);
    assert_contains(&run.stderr, "error[missing-argument]");
    assert_contains(&run.stderr, "byte_length");
}
