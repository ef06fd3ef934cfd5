//! Green's own `moved` blocks say which of blue's resources it has.

use super::{Case, Planned, assert_has};

fn volume(name: &str, more: &str) -> String {
    format!("resource \"aws_ebs_volume\" \"{name}\" {{\n availability_zone = \"x\"\n {more}\n}}\n")
}

fn moved(from: &str, to: &str) -> String {
    format!("moved {{\n from = {from}\n to = {to}\n}}\n")
}

fn call(name: &str, more: &str) -> String {
    format!("module \"{name}\" {{\n source = \"./m\"\n {more}\n}}\n")
}

#[track_caller]
fn assert_taken_over(planned: &Planned, address: &str, own_moves: usize) {
    assert_eq!(planned.verdicts(), format!("{address} share"));
    let adopted = planned.text("adopt/green");
    assert!(!adopted.contains("removed {"), "{adopted}");
    assert_eq!(adopted.matches("moved {").count(), own_moves, "{adopted}");
}

#[test]
fn a_move_that_blue_has_made_is_not_made_again() {
    for (repeated, key) in [("count = 1", "[0]"), ("for_each = toset([\"a.b\"])", "[\"a.b\"]")] {
        let stack = volume("a", repeated) + &moved("aws_ebs_volume.a", &format!("aws_ebs_volume.a{key}"));
        assert_taken_over(&Case::of(&stack, &stack).plan(), "aws_ebs_volume.a", 1);
        assert_taken_over(&Case::of(&volume("a", ""), &stack).plan(), "aws_ebs_volume.a", 1);
    }
}

#[test]
fn a_chain_is_followed_to_its_end() {
    let chain = moved("aws_ebs_volume.b", "aws_ebs_volume.c") + &moved("aws_ebs_volume.a", "aws_ebs_volume.b");
    let planned = Case::of(&volume("a", "count = 2"), &(volume("c", "count = 2") + &chain)).plan();
    assert_taken_over(&planned, "aws_ebs_volume.c", 2);
}

#[test]
fn a_module_moves_its_resources_in_each_instance_and_after_its_own_move() {
    let each = "for_each = toset([\"x[.\", \"y\"])";
    let planned = Case::with(&[
        ("blue/main.tf", &call("old", each)),
        ("blue/m/main.tf", &volume("a", "")),
        ("green/main.tf", &(call("new", each) + &moved("module.old", "module.new"))),
        ("green/m/main.tf", &(volume("b", "") + &moved("aws_ebs_volume.a", "aws_ebs_volume.b"))),
    ]);
    assert_taken_over(&planned.plan(), "module.new.aws_ebs_volume.b", 2);
}

#[test]
fn a_resource_leaves_a_module_before_that_moves() {
    let moves = moved("module.old", "module.new") + &moved("module.old.aws_ebs_volume.a", "aws_ebs_volume.b");
    let planned = Case::with(&[
        ("blue/main.tf", &call("old", "")),
        ("blue/m/main.tf", &volume("a", "")),
        ("green/main.tf", &(call("new", "") + &volume("b", "") + &moves)),
        ("green/m/main.tf", "locals {}"),
    ]);
    assert_taken_over(&planned.plan(), "aws_ebs_volume.b", 2);
}

#[test]
fn a_move_of_ours_starts_where_greens_own_end() {
    let bucket = |name: &str| format!("resource \"aws_s3_bucket\" \"{name}\" {{ bucket = \"logs\" }}\n");
    let planned = Case::of(&bucket("a"), &(bucket("c") + &moved("aws_s3_bucket.a", "aws_s3_bucket.b"))).plan();
    assert_has(&planned.text("adopt/green"), &["moved { from = aws_s3_bucket.b to = aws_s3_bucket.c }"]);
}

#[test]
fn what_is_kept_is_forgotten_where_its_module_has_moved_it() {
    let planned = Case::with(&[
        ("blue/main.tf", &call("old", "")),
        ("blue/m/main.tf", &volume("a", "")),
        ("green/main.tf", &(call("new", "") + &moved("module.old", "module.new"))),
        ("green/m/main.tf", "resource \"aws_sqs_queue\" \"a\" {}"),
    ])
    .plan();
    assert_has(&planned.text("adopt/green"), &["removed { from = module.new.aws_ebs_volume.a lifecycle"]);
    let expected = planned.phase("adopt").steps.iter().flat_map(|step| &step.expected);
    let of_volume = expected.filter(|it| it.address.contains("volume")).map(|it| (it.operation.name(), &*it.address));
    assert_eq!(Vec::from_iter(of_volume), ["move", "forget"].map(|it| (it, "module.new.aws_ebs_volume.a")));
}
