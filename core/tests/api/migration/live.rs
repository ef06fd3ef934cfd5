//! What green may not create while blue serves.

use twinform_core::internals::migrate::Operation::{Create, Delete};
use twinform_core::internals::migrate::Strategy::{BlueGreen, InPlace};
use twinform_core::internals::migrate::{Operation, RiskCode, Step, Verdict};

use super::{Case, NONE, resource};

fn has(steps: &[Step], operation: Operation, address: &str) -> bool {
    steps.iter().flat_map(|step| &step.expected).any(|it| it.operation == operation && it.address == address)
}

#[test]
fn a_consumer_is_created_with_the_last_shift_and_deleted_by_its_rollback() {
    let stack = |memory: u16| {
        resource("aws_sqs_queue.a", "name = \"jobs\"")
            + &resource(
                "aws_lambda_function.a",
                &format!("function_name = \"work\"; role = \"arn\"; memory_size = {memory}"),
            )
            + &resource(
                "aws_lambda_event_source_mapping.a",
                "event_source_arn = aws_sqs_queue.a.arn; function_name = aws_lambda_function.a.arn",
            )
    };
    let (planned, consumer) = (Case::of(&stack(128), &stack(256)).plan(), "aws_lambda_event_source_mapping.a");
    let (build, shift) = (planned.phase("build-green"), planned.phase("shift-100"));
    assert!(build.is_runnable && !has(&build.steps, Create, consumer));
    assert!(has(&shift.steps, Create, consumer) && has(&shift.rollback, Delete, consumer));
    let is_declared = |root| planned.text(root).contains("resource \"aws_lambda_event_source_mapping\"");
    assert_eq!(["build-green/green", "shift-100/green", "shift-100/rollback"].map(is_declared), [false, true, false]);
}

#[test]
fn a_new_setting_of_something_shared_waits_until_no_rollback_can_delete_it() {
    let (bucket, address) = (resource("aws_s3_bucket.a", "bucket = \"a\""), "aws_s3_bucket_policy.a");
    let policy = resource(address, "bucket = aws_s3_bucket.a.id; policy = \"{}\"");
    let planned = Case::of(&bucket, &(bucket.clone() + &policy)).plan();
    assert!(!planned.text("build-green/green").contains("aws_s3_bucket_policy"));
    assert!(has(&planned.phase("retire-compute").steps, Create, address));
    assert_eq!(planned.undone(BlueGreen, &[Delete]), NONE);

    let server = resource("aws_instance.a", &format!("depends_on = [{address}]"));
    let needed = Case::of(&bucket, &(bucket.clone() + &policy + &server)).plan();
    needed.assert_stopped_by("build-green", RiskCode::NeededTooEarly, &[address, "aws_instance.a"]);
}

#[test]
fn a_new_record_that_may_overwrite_a_live_one_waits_too() {
    let (queue, address) = (resource("aws_sqs_queue.a", ""), "aws_route53_record.a");
    for (overwrites, phase) in [(true, "retire-compute"), (false, "build-green")] {
        let record = resource(
            address,
            &format!("zone_id = \"Z\"; name = \"www\"; type = \"A\"; allow_overwrite = {overwrites}"),
        );
        let planned = Case::of(&queue, &(queue.clone() + &record)).choosing(address, Verdict::New).plan();
        assert!(has(&planned.phase(phase).steps, Create, address));
        assert_eq!(planned.undone(BlueGreen, &[Delete]).is_empty(), overwrites);
    }
}

#[test]
fn a_type_that_is_not_known_is_created_only_by_a_verdict() {
    let queue = resource("aws_sqs_queue.a", "");
    let case = || Case::of(&queue, &(queue.clone() + &resource("acme_route.a", "")));
    case().plan().assert_stopped_by("build-green", RiskCode::UnknownType, &["acme_route.a"]);
    assert!(case().choosing("acme_route.a", Verdict::New).plan().phase("build-green").is_runnable);
}

#[test]
fn a_dynamic_block_whose_items_are_not_known_may_join_a_live_group() {
    let stack = |count: u8| {
        let content =
            "content {; target_group_arn = load_balancer.value; container_name = \"a\"; container_port = 80; }";
        let dynamic = format!("dynamic \"load_balancer\" {{; for_each = var.groups; {content}; }}");
        resource("aws_ecs_service.a", &format!("name = \"a\"; desired_count = {count}; {dynamic}"))
            + "variable \"groups\" {}"
    };
    let planned = Case::of(&stack(1), &stack(2)).plan();
    planned.assert_stopped_by("build-green", RiskCode::JoinsLivePool, &["load_balancer.target_group_arn"]);
}

#[test]
fn a_service_is_a_second_writer_through_a_task_definition_that_does_not_change() {
    let stack = |count: u8| {
        let volume = "volume {; name = \"a\"; efs_volume_configuration { file_system_id = \"fs-1\" }; }";
        resource("aws_ecs_task_definition.a", &format!("family = \"a\"; container_definitions = \"[]\"; {volume}"))
            + &resource(
                "aws_ecs_service.a",
                &format!("name = \"a\"; task_definition = aws_ecs_task_definition.a.arn; desired_count = {count}"),
            )
    };
    let planned = Case::of(&stack(1), &stack(2)).plan();
    planned.assert_stopped_by("build-green", RiskCode::SecondWriter, &["aws_ecs_service.a", "task_definition"]);
    assert!(planned.runs(InPlace));
}

#[test]
fn a_machine_is_a_second_writer_through_its_script() {
    let stack = |image: &str| {
        let script = "user_data = \"mount ${aws_efs_file_system.a.dns_name}:/ /data\"";
        resource("aws_efs_file_system.a", "") + &resource("aws_instance.a", &format!("ami = \"{image}\"; {script}"))
    };
    Case::of(&stack("old"), &stack("new")).plan().assert_stopped_by(
        "build-green",
        RiskCode::SecondWriter,
        &["user_data"],
    );
}

#[test]
fn a_copy_of_a_disk_is_greens_own_only_where_the_mount_follows_its_new_name() {
    let build = |source: &str| {
        let machine = format!(
            "for_each = google_compute_disk.a; name = each.key; machine_type = \"e2-small\"; boot_disk {{}}; network_interface {{}}; attached_disk {{ source = {source} }}"
        );
        let stack = resource("google_compute_disk.a", "for_each = toset([\"data\"]); name = each.key")
            + &resource("google_compute_instance.a", &machine);
        Case::copy_of(&stack).choosing("google_compute_disk.a", Verdict::Copy).plan().phase("build-green").is_runnable
    };
    let sources = ["google_compute_disk.a[each.key].name", "each.value.id", "each.key", "\"data\""];
    assert_eq!(sources.map(build), [true, true, false, false]);
}
