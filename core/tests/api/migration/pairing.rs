//! Which of blue's instances each of green's is, and the questions where that is not known.

use serde_json::json;
use twinform_core::internals::migrate::Operation::{Create, Delete, Forget, Move, Replace, Update};
use twinform_core::internals::migrate::Strategy::{BlueGreen, InPlace};
use twinform_core::internals::migrate::{RiskCode, Verdict};

use super::{BOTH, Case, NONE, Planned, assert_has, assert_in_order, resource, state};

fn volume(name: &str, arguments: &str) -> String {
    resource(&format!("aws_ebs_volume.{name}"), &format!("availability_zone = \"x\"; type = \"gp3\"; {arguments}"))
}

fn queue(name: &str) -> String {
    resource(&format!("aws_sqs_queue.{name}"), "name = \"jobs\"")
}

#[track_caller]
fn assert_asks(planned: &Planned, code: RiskCode, names: &[&str]) {
    for phase in ["build-green", "adopt"] {
        planned.assert_stopped_by(phase, code, names);
    }
    assert_eq!(BOTH.map(|strategy| planned.done(strategy, &[Create, Update, Replace, Delete])), [NONE; 2]);
}

#[test]
fn equal_stores_with_new_addresses_are_asked_about_until_a_move_says_which_is_which() {
    let (blue, green) = (volume("a", "") + &volume("b", ""), volume("c", "") + &volume("d", ""));
    assert_asks(&Case::of(&blue, &green).plan(), RiskCode::EqualArguments, &["aws_ebs_volume.a", "aws_ebs_volume.d"]);
    let answered = Case::of(&blue, &(green + "moved {\nfrom = aws_ebs_volume.a\nto = aws_ebs_volume.d\n}")).plan();
    assert_eq!(answered.decision("aws_ebs_volume.c").blue, ["aws_ebs_volume.b"]);
    assert!(answered.runs(InPlace) && answered.done(InPlace, &[Create, Update, Replace, Delete]).is_empty());
}

#[test]
fn a_store_with_a_new_address_and_a_new_size_is_asked_about_until_a_verdict_answers() {
    let case = || Case::of(&volume("old", "size = 10"), &volume("new", "size = 20"));
    assert_asks(&case().plan(), RiskCode::SimilarResources, &["aws_ebs_volume.old"]);
    let same = case().choosing("aws_ebs_volume.new", Verdict::Share).plan();
    assert_eq!([Move, Update].map(|it| same.done(InPlace, &[it])), [["aws_ebs_volume.new"]; 2]);
    let other = case().choosing("aws_ebs_volume.new", Verdict::New).plan();
    assert_eq!(other.verdicts(), "aws_ebs_volume.new new, aws_ebs_volume.old keep");
    assert!(same.runs(InPlace) && other.runs(InPlace));
}

#[test]
fn a_name_tag_follows_a_disk_through_a_list_that_shifts_as_it_grows() {
    let disks = |names: &str, size: u8| {
        volume("a", &format!("count = length({names}); size = {size}; tags = {{ Name = {names}[count.index] }}"))
    };
    let planned = Case::of(&disks(r#"["logs", "orders"]"#, 10), &disks(r#"["orders"]"#, 20)).plan();
    let change = planned.0.plan.changes.iter().find(|it| !it.arguments.is_empty()).unwrap();
    assert_eq!(change.previous_address.as_deref(), Some("aws_ebs_volume.a[1]"));
    assert!(planned.runs(InPlace) && planned.done(InPlace, &[Replace, Delete]).is_empty());
}

#[test]
fn an_index_is_not_trusted_where_another_instance_has_more_in_common() {
    let disks = |uses: &str, size: u8| {
        volume("a", &format!("count = length({uses}); size = {size}; tags = {{ Use = {uses}[count.index] }}"))
    };
    let blue = disks(r#"["logs", "orders"]"#, 10);
    assert_asks(
        &Case::of(&blue, &disks(r#"["orders"]"#, 20)).plan(),
        RiskCode::SimilarResources,
        &["aws_ebs_volume.a[1]"],
    );
    let shortened = Case::of(&blue, &disks(r#"["logs"]"#, 20)).plan();
    assert_eq!(shortened.verdicts(), "aws_ebs_volume.a[0] share, aws_ebs_volume.a[1] keep");
}

#[test]
fn a_disk_whose_address_has_passed_to_another_is_asked_about() {
    let blue = volume("a", "size = 10") + &volume("b", "size = 20");
    let case = || Case::of(&blue, &(volume("b", "size = 10") + &volume("c", "size = 20")));
    assert_asks(&case().plan(), RiskCode::SwappedAddresses, &["aws_ebs_volume.b"]);
    let answered = case().choosing("aws_ebs_volume.b", Verdict::Share).choosing("aws_ebs_volume.c", Verdict::New);
    assert_eq!(answered.plan().decision("aws_ebs_volume.b").blue, ["aws_ebs_volume.b"]);
    // One that grows, beside a new one of its old size, is still itself.
    let grown = Case::of(&volume("a", "size = 10"), &(volume("a", "size = 20") + &volume("b", "size = 10"))).plan();
    assert_eq!(grown.verdicts(), "aws_ebs_volume.a share, aws_ebs_volume.b new");
}

#[test]
fn rules_that_change_places_are_moved_and_not_replaced() {
    let rule = |name: &str, port: u16| {
        let ports = format!("from_port = {port}; to_port = {port}; protocol = \"tcp\"; self = true");
        resource(
            &format!("aws_security_group_rule.{name}"),
            &format!("type = \"ingress\"; security_group_id = \"sg\"; {ports}"),
        )
    };
    let planned = Case::of(&(rule("a", 80) + &rule("b", 443)), &(rule("a", 443) + &rule("b", 80))).plan();
    assert_eq!(planned.decision("aws_security_group_rule.a").blue, ["aws_security_group_rule.b"]);
    assert_eq!(BOTH.map(|strategy| planned.done(strategy, &[Create, Update, Replace, Delete])), [NONE; 2]);
}

#[test]
fn a_verdict_on_an_address_that_both_sides_use_is_for_greens_instance_alone() {
    let queues = |names: &str| resource("aws_sqs_queue.a", &format!("count = 2; name = {names}[count.index]"));
    let case = Case::of(&queues(r#"["orders", "spam"]"#), &queues(r#"["spam", "orders"]"#));
    let planned = case.choosing("aws_sqs_queue.a[0]", Verdict::Duplicate).plan();
    assert_eq!(planned.verdicts(), "aws_sqs_queue.a[0] duplicate, aws_sqs_queue.a[1] share");
    assert_eq!(planned.done(BlueGreen, &[Delete]), ["aws_sqs_queue.a[1]"]);
}

#[test]
fn another_profile_is_asked_about_even_if_the_address_is_new_too() {
    let side = |profile: &str, block: &str| format!("provider \"aws\" {{ profile = \"{profile}\" }}\n{block}");
    for (blue, green) in [(queue("a"), queue("a")), (queue("a"), queue("b")), (volume("a", ""), volume("b", ""))] {
        assert_asks(
            &Case::of(&side("prod", &blue), &side("test", &green)).plan(),
            RiskCode::UncertainPlace,
            &["profile"],
        );
    }
}

#[test]
fn nothing_is_paired_across_accounts_projects_or_regions() {
    let topic = resource("google_pubsub_topic.a", "name = \"jobs\"");
    for (provider, setting, block) in [
        ("aws", "allowed_account_ids = [\"#\"]", queue("a")),
        ("aws", "assume_role { role_arn = \"arn:aws:iam::#:role/deploy\" }", queue("a")),
        ("aws", "region = \"eu-west-#\"", queue("a")),
        ("google", "project = \"shop-#\"", topic),
    ] {
        let side = |number: &str| format!("provider \"{provider}\" {{\n{}\n}}\n{block}", setting.replace('#', number));
        let planned = Case::of(&side("1"), &side("2")).plan();
        let verdicts = Vec::from_iter(planned.0.plan.resources.iter().map(|it| it.verdict));
        assert_eq!(verdicts, [Verdict::New, Verdict::Keep], "{setting}");
        assert_eq!(BOTH.map(|strategy| planned.done(strategy, &[Update, Replace, Delete])), [NONE; 2]);
    }
}

#[test]
fn a_state_alone_is_enough_to_find_renamed_servers() {
    let server = |id: &str, size: &str| json!({ "id": id, "ami": "ami-1", "instance_type": size, "monitoring": false });
    let blue =
        state(&[("aws_instance.one", server("i-1", "t3.small")), ("aws_instance.two", server("i-2", "t3.large"))]);
    let green = resource(
        "aws_instance.web",
        "for_each = toset([\"t3.large\", \"t3.small\"]); ami = \"ami-1\"; instance_type = each.key",
    );
    let planned = Case::with(&[("blue", &blue), ("green/main.tf", &green)]).plan();
    assert_has(&planned.text("adopt/green"), &["from = aws_instance.one to = aws_instance.web[\"t3.small\"]"]);
    assert!(planned.0.plan.recommended == InPlace && planned.runs(InPlace));
    assert_eq!(BOTH.map(|strategy| planned.done(strategy, &[Create, Update, Replace, Delete])), [NONE; 2]);
}

#[test]
fn only_the_instance_of_a_block_that_changes_is_built_again() {
    let groups = |size: u8| {
        resource(
            "aws_autoscaling_group.a",
            &format!("for_each = {{ api = {size}, web = 1 }}; name = each.key; min_size = 1; max_size = each.value"),
        )
    };
    let (planned, api) = (Case::of(&groups(1), &groups(2)).plan(), "aws_autoscaling_group.a[\"api\"]");
    assert_eq!(planned.verdicts(), format!("{api} duplicate, aws_autoscaling_group.a[\"web\"] share"));
    assert_eq!([planned.done(BlueGreen, &[Create, Delete]), planned.undone(BlueGreen, &[Delete])], [[api]; 2]);
    assert_in_order(&planned.commands("build-green"), &["state rm", api, "state push"]);
    let name = r#"name = contains(["api"], each.key) ? "${each.key}-green" : each.key"#;
    assert_has(&planned.text("build-green/green"), &[name, "ignore_changes = all"]);
    // A `removed` block takes no key, so the one that stays is first moved out of its block.
    for root in ["rollback-green", "retire-compute/blue"] {
        let moved = "from = aws_autoscaling_group.a[\"web\"] to = aws_autoscaling_group.twinform_forgotten";
        assert_has(&planned.text(root), &[moved, "removed { from = aws_autoscaling_group.twinform_forgotten"]);
    }
}

#[test]
fn what_green_ignores_is_no_change() {
    let server = |image: &str, ignored: &str| {
        resource("aws_instance.a", &format!("ami = \"{image}\"; lifecycle {{ ignore_changes = {ignored} }}"))
    };
    for (ignored, verdict) in [("[ami]", "share"), ("all", "share"), ("[tags]", "duplicate")] {
        let planned = Case::of(&server("old", "[ami]"), &server("new", ignored)).plan();
        assert_eq!(planned.verdicts(), format!("aws_instance.a {verdict}"));
        assert_eq!(planned.done(InPlace, &[Update, Replace]).is_empty(), verdict == "share");
    }
}

#[test]
fn a_count_that_is_not_known_is_left_alone_and_never_lets_a_store_be_deleted() {
    let stores = |name: &str| {
        let source = format!("data \"aws_ssm_parameter\" \"n\" {{ name = \"{name}\" }}\n");
        source + &volume("a", "count = tonumber(data.aws_ssm_parameter.n.insecure_value)")
    };
    let same = Case::of(&stores("one"), &stores("one")).plan();
    assert!(same.0.plan.changes.is_empty() && BOTH.iter().all(|strategy| same.runs(*strategy)));
    let changed = Case::of(&stores("one"), &stores("two")).plan();
    changed.assert_stopped_by("build-green", RiskCode::CannotFreeze, &["aws_ebs_volume.a", "count"]);
    assert_eq!(changed.done(InPlace, &[Replace, Delete]), NONE);
}

#[test]
fn nothing_in_a_remote_module_is_deleted_without_a_verdict() {
    let call = |name: &str, version: &str, size: u8| {
        format!(
            "module \"{name}\" {{\nsource = \"acme/database/aws\"\nversion = \"{version}\"\nsize = {size}\n}}\n{}",
            queue("a")
        )
    };
    let blue = call("db", "1.0.0", 1);
    let renamed = Case::of(&blue, &call("orders", "1.0.0", 1)).plan();
    assert_has(&renamed.text("adopt/green"), &["moved { from = module.db to = module.orders }"]);
    assert_eq!(BOTH.map(|strategy| renamed.done(strategy, &[Create, Update, Replace, Delete])), [NONE; 2]);
    for green in [call("db", "1.0.0", 2), call("db", "2.0.0", 1)] {
        let changed = Case::of(&blue, &green).plan();
        changed.assert_stopped_by("build-green", RiskCode::CannotFreeze, &["module.db"]);
        assert_eq!(changed.done(InPlace, &[Update]), ["module.db"]);
        assert_eq!(changed.done(InPlace, &[Replace, Delete]), NONE);
    }
    let dropped = Case::of(&blue, &queue("a")).plan();
    dropped.assert_stopped_by("retire-compute", RiskCode::VerdictNeeded, &["module.db"]);
    assert_eq!([Forget, Delete].map(|it| dropped.done(InPlace, &[it])), [vec!["module.db"], vec![]]);
}

#[test]
fn the_users_move_to_another_type_carries_the_object() {
    let green = resource("terraform_data.seed", "triggers_replace = { a = 1 }")
        + "moved {\nfrom = null_resource.seed\nto = terraform_data.seed\n}";
    let planned = Case::of(&resource("null_resource.seed", "triggers = { a = 1 }"), &green).plan();
    assert_eq!(planned.done(InPlace, &[Move]), ["terraform_data.seed"]);
    assert_eq!(BOTH.map(|strategy| planned.done(strategy, &[Create, Replace, Delete])), [NONE; 2]);
}

fn azure_machine(system: &str, size: &str) -> String {
    let place = "name = \"app\"; location = \"westeurope\"; resource_group_name = \"app\"";
    let card = "ip_configuration {; name = \"a\"; private_ip_address_allocation = \"Dynamic\"; }";
    let machine = format!(
        "{place}; size = \"{size}\"; network_interface_ids = [azurerm_network_interface.a.id]; os_disk {{ caching = \"None\" }}"
    );
    resource("azurerm_network_interface.a", &format!("{place}; {card}"))
        + &resource(&format!("azurerm_{system}_virtual_machine.a"), &machine)
}

#[test]
fn a_linux_machine_is_not_a_windows_machine_of_the_same_name() {
    let planned = Case::of(&azure_machine("linux", "small"), &azure_machine("windows", "small")).plan();
    assert_has(&planned.verdicts(), &["azurerm_windows_virtual_machine.a new, azurerm_linux_virtual_machine.a retire"]);
}

#[test]
fn a_duplicated_machine_gets_a_network_interface_of_its_own() {
    let planned = Case::of(&azure_machine("linux", "small"), &azure_machine("linux", "large")).plan();
    assert_eq!(planned.done(BlueGreen, &[Create]), ["azurerm_linux_virtual_machine.a", "azurerm_network_interface.a"]);
}

#[test]
fn code_that_changes_in_a_folder_changes_the_function() {
    let stack = r#"
        data "archive_file" "code" {
          type        = "zip"
          source_dir  = "${path.module}/src"
          output_path = "code.zip"
        }
        resource "aws_lambda_function" "a" {
          function_name    = "a"
          role             = "arn"
          source_code_hash = data.archive_file.code.output_base64sha256
        }"#;
    let verdicts = |code: &str| {
        let files =
            [("blue/main.tf", stack), ("blue/src/a.py", "1"), ("green/main.tf", stack), ("green/src/a.py", code)];
        Case::with(&files).plan().verdicts()
    };
    assert_eq!([verdicts("1"), verdicts("2")], ["aws_lambda_function.a share", "aws_lambda_function.a duplicate"]);
}

#[test]
fn two_sides_without_resources_have_no_change() {
    let stack = "data \"aws_region\" \"here\" {}";
    let planned = Case::of(stack, stack).plan();
    assert!(planned.0.plan.changes.is_empty() && planned.runs(InPlace));
}
