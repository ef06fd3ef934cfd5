//! A resource that only changes its type is imported, and is neither created nor deleted.

use twinform_core::internals::migrate::Operation::{Create, Delete, Forget, Import, Replace};

use super::load;
use crate::migration::{BOTH, NONE, Planned, assert_has};

#[track_caller]
fn assert_imported(planned: &Planned, address: &str, id: &str, older: Option<&str>) {
    for (strategy, root) in BOTH.into_iter().zip(["build-green/green", "adopt/green"]) {
        assert_eq!(planned.done(strategy, &[Import]), [address]);
        assert_has(&planned.text(root), &[&format!("import {{ to = {address} id = {id} }}")]);
        assert!(older.is_none_or(|older| planned.done(strategy, &[Forget]).contains(&older)));
        assert_eq!(planned.done(strategy, &[Create, Replace, Delete]), NONE);
        assert_eq!(planned.undone(strategy, &[Replace, Delete]), NONE);
    }
    assert_has(
        &planned.text("rollback-green"),
        &[&format!("removed {{ from = {address} lifecycle {{ destroy = false")],
    );
}

#[test]
fn an_object_is_imported_under_its_newer_type() {
    let (planned, older) = (load("s3-object-new-type").plan(), Some("aws_s3_bucket_object.index"));
    assert_imported(&planned, "aws_s3_object.index", "\"harbour-site/index.html\"", older);
    assert!(BOTH.iter().all(|strategy| planned.runs(*strategy)));
}

#[test]
fn a_setting_that_becomes_a_resource_is_imported() {
    let planned = load("bucket-setting-split-out").plan();
    assert_imported(&planned, "aws_s3_bucket_versioning.invoices", "\"harbour-invoices\"", None);
    assert!(BOTH.iter().all(|strategy| planned.runs(*strategy)));
}

#[test]
fn a_rule_in_its_newer_type_is_imported_once_its_id_is_given() {
    let (planned, variable) =
        (load("security-group-rule-new-type").plan(), "blue_aws_vpc_security_group_ingress_rule_office_id");
    let older = Some("aws_security_group_rule.office");
    assert_imported(&planned, "aws_vpc_security_group_ingress_rule.office", &format!("var.{variable}"), older);
    for phase in ["build-green", "adopt"].map(|name| planned.phase(name)) {
        assert!(!phase.is_runnable && phase.missing.iter().any(|it| it.name == variable));
    }
}
