use std::sync::LazyLock;

use super::Providers;
use crate::cdk::Bindings::{self, Generated, Prebuilt};
use crate::cdk::Library::{self, Cdktf, Cdktn};
use crate::config::Mode;
use crate::schema::{self, Provider, Schemas};
use crate::source::{Code, Diagnostic, MemoryWorkspace};

fn bundled(name: &str) -> &'static [u8] {
    twinform_assets::schema(name).unwrap()
}

static SCHEMAS: LazyLock<Schemas> = LazyLock::new(|| {
    let mut schemas = Schemas::default();
    for bytes in [bundled("random"), bundled("aws")] {
        schemas.add_bundled(bytes).unwrap();
    }
    schemas
});

const PET: &str = "resource \"random_pet\" \"a\" {}\n";
/// Newer than cdktf's last package.
const UUID7: &str = "resource \"random_uuid7\" \"a\" {}\n";

/// A provider whose two types get class names that differ only by case.
const GIVEN_SCHEMA: &str = r#"{"provider_schemas": {"hashicorp/random": {
    "resource_schemas": {"random_pet": {}, "random_pet_name": {}, "random_petname": {}}
}}}"#;

#[derive(Debug)]
struct Outcome {
    bindings: Bindings,
    pin: Option<String>,
    /// The class of the first resource.
    class: Option<String>,
    diagnostics: Vec<Diagnostic>,
}

fn choose(text: &str, library: Library, wanted: Option<Bindings>) -> Outcome {
    choose_in(&[("main.tf", text)], &SCHEMAS, library, wanted)
}

fn choose_in(files: &[(&str, &str)], schemas: &Schemas, library: Library, wanted: Option<Bindings>) -> Outcome {
    let config =
        crate::input::read(&files.iter().copied().collect::<MemoryWorkspace>(), "", None).stacks.remove(0).config;
    let schemas = schemas.for_module(&config);
    let providers = Providers::choose(&config, &schemas, library, wanted);
    let mut diagnostics = Vec::new();
    schema::check(&config, &schemas, &mut diagnostics);
    diagnostics.extend(providers.advice());
    let provider = providers.bound.values().next().unwrap();
    let resource = config.declarations.iter().find(|declaration| declaration.resource().is_some()).unwrap();
    Outcome {
        bindings: provider.bindings,
        pin: provider.version.filter(|_| provider.may_pin()).map(|version| version.to_string()),
        class: providers.class_of(resource).map(|(binding, _)| binding.class.clone()),
        diagnostics,
    }
}

fn asking_for(constraint: &str, rest: &str) -> String {
    format!("terraform {{\n required_providers {{\n random = {{ version = \"{constraint}\" }}\n }}\n}}\n{rest}")
}

impl Outcome {
    #[track_caller]
    fn assert(&self, bindings: Bindings, pin: Option<&str>, expected: Option<(Code, &str)>) {
        assert_eq!((self.bindings, self.pin.as_deref()), (bindings, pin), "{self:?}");
        assert_eq!(self.diagnostics.len(), usize::from(expected.is_some()), "{self:?}");
        for (diagnostic, (code, name)) in self.diagnostics.iter().zip(expected) {
            assert!(diagnostic.code == code && diagnostic.message.contains(name), "{self:?}");
        }
    }
}

#[test]
fn a_package_that_fits_is_the_default() {
    choose(PET, Cdktn, None).assert(Prebuilt, Some("3.9.1"), None);
    choose(PET, Cdktf, None).assert(Prebuilt, Some("3.7.2"), None);
    choose(PET, Cdktn, Some(Generated)).assert(Generated, Some("3.9.0"), None);
}

#[test]
fn a_package_outside_the_constraint_or_lock_file_is_passed_over() {
    choose(&asking_for(">= 3.8", PET), Cdktf, None).assert(Generated, Some("3.9.0"), None);
    let lock = "provider \"registry.terraform.io/hashicorp/random\" {\n version = \"3.6.0\"\n}\n";
    let locked = choose_in(&[("main.tf", PET), (".terraform.lock.hcl", lock)], &SCHEMAS, Cdktn, None);
    locked.assert(Generated, None, Some((Code::BindingsVersionMismatch, "3.6.0")));
}

#[test]
fn a_version_that_is_not_admitted_is_not_pinned() {
    let expected = Some((Code::BindingsVersionMismatch, "~> 2.0"));
    choose(&asking_for("~> 2.0", PET), Cdktn, None).assert(Generated, None, expected);
    choose(&asking_for("~> 2.0", PET), Cdktn, Some(Prebuilt)).assert(Prebuilt, None, expected);
}

#[test]
fn a_module_that_calls_others_pins_nothing() {
    let text = format!("{PET}module \"other\" {{\n source = \"example/other/random\"\n}}\n");
    choose(&text, Cdktn, None).assert(Prebuilt, None, None);
}

#[test]
fn a_package_that_lacks_a_type_is_used_only_when_asked_for() {
    choose(UUID7, Cdktf, None).assert(Generated, Some("3.9.0"), None);
    let asked = choose(UUID7, Cdktf, Some(Prebuilt));
    asked.assert(Prebuilt, None, Some((Code::PrebuiltPackageDiffers, "random_uuid7")));
    assert_eq!(asked.class, None);
}

#[test]
fn a_package_must_have_all_that_is_set_read_or_ignored() {
    let bucket = |inside: &str| format!("resource \"aws_s3_bucket\" \"a\" {{\n{inside}\n}}\n");
    choose(&bucket(""), Cdktf, None).assert(Prebuilt, Some("6.25.0"), None);
    let path = "aws_s3_bucket.bucket_namespace";
    let uses = [
        bucket("bucket_namespace = \"global\""),
        bucket("lifecycle {\n ignore_changes = [bucket_namespace]\n}"),
        bucket("count = 2") + "output \"b\" {\n value = aws_s3_bucket.a[*].bucket_namespace\n}\n",
    ];
    for text in uses {
        choose(&text, Cdktf, None).assert(Generated, Some("6.46.0"), None);
        choose(&text, Cdktf, Some(Prebuilt)).assert(Prebuilt, None, Some((Code::PrebuiltPackageDiffers, path)));
    }
}

#[test]
fn a_field_of_another_shape_counts_unless_the_module_is_for_the_package() {
    // A set in the package, and a list in the schema.
    let text = "resource \"aws_ce_cost_category\" \"a\" {\n name = \"a\"\n rule_version = \"1\"\n rule {}\n\
        split_charge_rule {\n method = \"EVEN\"\n source = \"b\"\n targets = [\"c\"]\n }\n}\n";
    choose(text, Cdktf, None).assert(Generated, Some("6.46.0"), None);
    let older = format!("{text}provider \"aws\" {{\n version = \"< 6.30\"\n}}\n");
    choose(&older, Cdktf, None).assert(Prebuilt, None, None);
}

#[test]
fn what_only_a_newer_package_has_is_typed_and_not_reported() {
    let outcome = choose("resource \"aws_dms_instance_profile\" \"a\" {}", Cdktn, None);
    outcome.assert(Prebuilt, Some("6.66.0"), None);
    assert_eq!(outcome.class.as_deref(), Some("DmsInstanceProfile"));
}

#[test]
fn a_given_schema_is_followed_and_leaves_the_packages_known() {
    let (mut first, mut last) = (Schemas::default(), Schemas::default());
    first.add_json(GIVEN_SCHEMA.as_bytes()).unwrap();
    let alone = choose_in(&[("main.tf", PET)], &first, Cdktn, Some(Prebuilt));
    alone.assert(Generated, None, Some((Code::NoPrebuiltPackage, "hashicorp/random")));

    first.add_bundled(bundled("random")).unwrap();
    last.add_bundled(bundled("random")).unwrap();
    last.add_json(GIVEN_SCHEMA.as_bytes()).unwrap();
    for schemas in [first, last] {
        choose_in(&[("main.tf", PET)], &schemas, Cdktn, None).assert(Generated, None, None);
        choose_in(&[("main.tf", PET)], &schemas, Cdktn, Some(Prebuilt)).assert(Prebuilt, Some("3.9.1"), None);
    }
}

#[test]
fn only_cdktn_keeps_apart_names_that_differ_by_case() {
    let mut schemas = Schemas::default();
    schemas.add_json(GIVEN_SCHEMA.as_bytes()).unwrap();
    let class =
        |library| choose_in(&[("main.tf", "resource \"random_petname\" \"a\" {}")], &schemas, library, None).class;
    assert_eq!([class(Cdktn), class(Cdktf)], [Some("PetnameA".to_owned()), Some("Petname".to_owned())]);
}

#[test]
fn editions_survive_being_stored() {
    let provider = Provider::from_compact(bundled("random")).unwrap();
    let has_uuid7 = provider.with_editions().map(|edition| edition.resource(Mode::Managed, "random_uuid7").is_some());
    assert_eq!(has_uuid7.collect::<Vec<_>>(), [true, true, false]);
    assert_eq!(provider.to_compact().unwrap(), bundled("random"));
}
