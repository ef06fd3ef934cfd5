//! A verdict on one resource never destroys the data of another resource that must stay.

use twinform_core::internals::migrate::Operation::{Delete, Replace};
use twinform_core::internals::migrate::Strategy::BlueGreen;
use twinform_core::internals::migrate::{RiskCode, Verdict};

use super::{BOTH, Case, NONE, Planned, resource};

const NAMESPACE: &str = "kubernetes_namespace_v1.a";
const SECRET: &str = "kubernetes_secret_v1.a";

fn namespace() -> String {
    resource(NAMESPACE, "metadata { name = \"shop\" }")
}

fn secret(namespace: &str) -> String {
    resource(SECRET, &format!("metadata {{; name = \"keys\"; namespace = {namespace}; }}"))
}

fn other() -> String {
    resource("aws_sqs_queue.other", "")
}

#[track_caller]
fn assert_nothing_goes(planned: &Planned, names: &[&str]) {
    planned.assert_stopped_by("retire-compute", RiskCode::DataLostWithParent, names);
    planned.assert_stopped_by("adopt", RiskCode::DataLostWithParent, names);
    assert_eq!(BOTH.map(|strategy| planned.done(strategy, &[Replace, Delete])), [NONE; 2]);
}

#[test]
fn a_namespace_is_retired_only_when_all_its_data_is() {
    for written in [&format!("{NAMESPACE}.metadata[0].name"), "\"shop\""] {
        let case = || Case::of(&(namespace() + &secret(written)), &other()).choosing(NAMESPACE, Verdict::Retire);
        assert_nothing_goes(&case().plan(), &[NAMESPACE, SECRET]);
        let both = case().choosing(SECRET, Verdict::Retire).plan();
        assert_eq!(BOTH.map(|strategy| both.done(strategy, &[Delete])), [[NAMESPACE, SECRET]; 2]);
    }
}

#[test]
fn a_namespace_is_not_retired_around_what_green_still_has() {
    let case = Case::of(&(namespace() + &secret("\"shop\"")), &secret("\"shop\""));
    assert_nothing_goes(&case.choosing(NAMESPACE, Verdict::Retire).plan(), &[NAMESPACE, SECRET]);
}

#[test]
fn what_is_shared_as_it_is_does_not_go_with_a_duplicated_namespace() {
    let stack = namespace() + &secret(&format!("{NAMESPACE}.metadata[0].name"));
    let planned = Case::copy_of(&stack).choosing(NAMESPACE, Verdict::Duplicate).choosing(SECRET, Verdict::Share).plan();
    planned.assert_stopped_by("retire-compute", RiskCode::DataLostWithParent, &[NAMESPACE, SECRET]);
    assert_eq!(planned.done(BlueGreen, &[Delete]), NONE);
}

#[test]
fn a_key_is_not_retired_while_a_database_is_encrypted_with_it() {
    let database = |key: &str| resource("aws_db_instance.a", &format!("instance_class = \"a\"; kms_key_id = {key}"));
    let case = Case::of(&(resource("aws_kms_key.a", "") + &database("aws_kms_key.a.arn")), &database("\"other\""));
    let planned = case.choosing("aws_kms_key.a", Verdict::Retire).choosing("aws_db_instance.a", Verdict::Share).plan();
    assert_nothing_goes(&planned, &["aws_kms_key.a", "aws_db_instance.a"]);
}

#[test]
fn the_databases_of_a_server_go_with_the_verdict_on_it() {
    let (server, database) = ("google_sql_database_instance.a", "google_sql_database.a");
    let blue = resource(server, "name = \"a\"; database_version = \"POSTGRES_16\"")
        + &resource(database, &format!("name = \"orders\"; instance = {server}.name"));
    let case = || Case::of(&blue, &other()).choosing(server, Verdict::Retire);
    assert_eq!(BOTH.map(|strategy| case().plan().done(strategy, &[Delete]).len()), [2; 2]);
    assert_nothing_goes(&case().choosing(database, Verdict::Keep).plan(), &[server, database]);
}

#[test]
fn a_machine_that_stays_for_its_record_stays_in_its_target_group() {
    let pool = resource("aws_lb_target_group.a", "name = \"a\"");
    let record = "zone_id = \"Z\"; name = \"a\"; type = \"A\"; records = [aws_instance.a.private_ip]";
    let attachment = "target_group_arn = aws_lb_target_group.a.arn; target_id = aws_instance.a.id";
    let blue = resource("aws_route53_record.a", record)
        + &resource("aws_instance.a", "")
        + &resource("aws_lb_target_group_attachment.a", attachment)
        + &pool;
    let planned = Case::of(&blue, &pool).plan();
    assert_eq!(BOTH.map(|strategy| planned.done(strategy, &[Delete])), [NONE; 2]);
}
