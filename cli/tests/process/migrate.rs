//! `twinform migrate`

use crate::folder::{Folder, assert_contains};

const STACK: &str = "resource \"aws_ecs_service\" \"jobs\" { name = \"jobs\" }\n";

#[test]
fn with_one_configuration_a_copy_is_offered() {
    let folder = Folder::with(&[("old/main.tf", STACK)]);
    let refused = folder.run("migrate --blue old");
    assert_eq!(refused.status, 2);
    assert_contains(&refused.stderr, "--copy");
    assert_contains(&folder.run("migrate --blue old --copy").stdout, "`\"jobs-green\"`");
}

#[test]
fn blue_can_have_a_variable_file_of_its_own() {
    let stack = "variable \"size\" {}\nresource \"aws_instance\" \"web\" { instance_type = var.size }\n";
    let (small, large) = ("size = \"t3.small\"", "size = \"t3.large\"");
    let folder =
        Folder::with(&[("old/main.tf", stack), ("new/main.tf", stack), ("a.tfvars", small), ("b.tfvars", large)]);
    let changes = |more: &str| {
        let run = folder.run(&format!("migrate --blue old --green new --var-file b.tfvars{more}"));
        assert_eq!(run.status, 0, "{}", run.stderr);
        run.stdout.contains("instance_type")
    };
    assert_eq!([changes(""), changes(" --blue-var-file a.tfvars")], [false, true]);
}

#[test]
fn verify_passes_the_expected_plan_and_fails_another() {
    let folder = Folder::with(&[("old/main.tf", STACK)]);
    assert_eq!(folder.run("migrate --blue old --copy --out way").status, 0);
    assert_eq!(folder.run("migrate --blue old --copy --out way").status, 2);
    assert_contains(&folder.read("way/RUNBOOK.md"), "twinform migrate verify - --run 02-build-green/green");

    let verify = |action: &str| {
        let change = format!(r#"{{"address": "aws_ecs_service.jobs", "change": {{"actions": ["{action}"]}}}}"#);
        let shown = format!(r#"{{"format_version": "1.2", "planned_values": {{}}, "resource_changes": [{change}]}}"#);
        folder.pipe("migrate verify - --run 02-build-green/green --migration way/plan.json", &shown)
    };
    assert_eq!(verify("create").status, 0);
    let failed = verify("delete");
    assert_eq!(failed.status, 1);
    assert_contains(&failed.stdout, "delete `aws_ecs_service.jobs`");
    // A plan that fails leaves nothing in the pipe.
    assert_eq!(folder.pipe("migrate verify - --run 02-build-green/green --migration way/plan.json", "").status, 1);
}

#[test]
fn verify_fails_a_plan_that_invokes_an_action() {
    let folder = Folder::with(&[("old/main.tf", STACK)]);
    assert_eq!(folder.run("migrate --blue old --copy --out way").status, 0);
    let shown = include_str!("../../../tests/migrations/cases/verify-ignores-actions/shown.json");
    let failed = folder.pipe("migrate verify - --run in-place-02-adopt/green --migration way/plan.json", shown);
    assert_eq!(failed.status, 1);
    assert_contains(&failed.stdout, "`action.local_command.wipe`");
}

#[test]
fn errors_in_either_side_are_shown_at_their_lines() {
    let run = Folder::with(&[("old/main.tf", STACK), ("new/main.tf", "resource \"a\" {")])
        .run("migrate --blue old --green new");
    assert_eq!(run.status, 1);
    assert_contains(&run.stderr, "new/main.tf:1");
}
