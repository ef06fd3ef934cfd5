//! The jobs of `twinform_core::api`, in the ways that only the page and the npm library use them.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::fmt::Debug;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use twinform_core::api::picture::{DEFAULT_PARALLELISM, View};
use twinform_core::api::{
    self, CheckRequest, Code, ConvertRequest, ConvertResponse, DiffRequest, DrawOptions, EntryKind, Error,
    ExploreRequest, ExploreResponse, Explorer, GraphRequest, MemoryWorkspace, MigrateRequest, Request, RoundTripStatus,
    Session, VerifyRequest, Workspace,
};

use crate::reports::mentions;

const PET: &str = "# A name.\nresource \"random_pet\" \"server\" {\n  length = 3\n}\n";
const PROGRAM: &str = r#"import { App, TerraformLocal, TerraformStack } from "cdktn";
const app = new App();
new TerraformLocal(new TerraformStack(app, "shop"), process.env.NAME ?? "unnamed", 1);
app.synth();"#;

fn files(files: &[(&str, &str)]) -> MemoryWorkspace {
    files.iter().copied().collect()
}

fn session() -> Session {
    Session::complete()
}

#[track_caller]
fn request<T: DeserializeOwned>(json: Value) -> T {
    serde_json::from_str(&json.to_string()).unwrap_or_else(|error| panic!("{json}: {error}"))
}

fn convert(session: &mut Session, workspace: &dyn Workspace, json: Value) -> Result<ConvertResponse, Error> {
    api::convert(session, workspace, &request(json))
}

fn codes(response: &ConvertResponse) -> Vec<Code> {
    response.problems.iter().map(|problem| problem.code).collect()
}

mod schemas {
    use super::*;

    fn to_typescript(session: &mut Session, workspace: &MemoryWorkspace) -> Result<ConvertResponse, Error> {
        convert(session, workspace, json!({ "to": "typescript" }))
    }

    fn add(session: &mut Session, name: &str) {
        session.add_bundled_schema(name, twinform_assets::schema(name).unwrap()).unwrap();
    }

    #[test]
    fn a_job_asks_for_each_schema_until_it_is_added() {
        let workspace = files(&[("main.tf", PET), ("more.tf", "resource \"null_resource\" \"a\" {}")]);
        let session = &mut Session::default();
        let Err(Error::MissingSchemas(names)) = to_typescript(session, &workspace) else { panic!("it did not ask") };
        assert_eq!(BTreeSet::from_iter(names), ["null", "random"].into());
        add(session, "null");
        assert_eq!(to_typescript(session, &workspace).err(), Some(Error::MissingSchemas(vec!["random"])));
        add(session, "random");
        let response = to_typescript(session, &workspace).unwrap();
        assert_eq!((codes(&response), response.round_trip), (vec![], RoundTripStatus::Verified));
        assert_eq!(response.text, to_typescript(&mut super::session(), &workspace).unwrap().text);
    }

    #[test]
    fn a_job_runs_without_a_schema_that_is_skipped_and_says_so() {
        let (session, workspace) = (&mut Session::default(), files(&[("main.tf", PET)]));
        session.skip_bundled_schema("random");
        let response = to_typescript(session, &workspace).unwrap();
        assert_eq!(codes(&response), [Code::MissingSchema]);
        assert!(response.text.unwrap().contains("terraformResourceType: \"random_pet\""));

        add(session, "random");
        assert!(to_typescript(session, &workspace).unwrap().text.unwrap().contains("new Pet("));
    }

    #[test]
    fn a_damaged_schema_is_still_missing() {
        let session = &mut Session::default();
        assert!(session.add_bundled_schema("random", b"<!DOCTYPE html>").is_err());
        let result = to_typescript(session, &files(&[("main.tf", PET)]));
        assert_eq!(result.err(), Some(Error::MissingSchemas(vec!["random"])));
    }

    #[test]
    fn a_program_asks_for_the_schemas_of_its_imports() {
        let program = "import { Pet } from \"@cdktn/provider-random/lib/pet\";\nnew Pet(this, \"a\", { length: 3 });";
        let (session, workspace) = (&mut Session::default(), files(&[("main.ts", program)]));
        let result = convert(session, &workspace, json!({ "to": "hcl" }));
        assert_eq!(result.err(), Some(Error::MissingSchemas(vec!["random"])));
        add(session, "random");
        assert!(convert(session, &workspace, json!({ "to": "hcl" })).unwrap().text.unwrap().contains("length = 3"));
    }

    #[test]
    fn each_job_that_reads_local_modules_asks_for_their_schemas() {
        let workspace = &files(&[("main.tf", "module \"m\" { source = \"./m\" }"), ("m/main.tf", PET)]);
        let session = &mut Session::default();
        let errors = [
            api::check(session, workspace, &CheckRequest::default()).err(),
            api::graph(session, workspace, &GraphRequest::default()).err(),
            api::diff(session, [workspace, workspace], &DiffRequest::default()).err(),
            api::migrate(session, workspace, &request(json!({ "blue": "", "copy": true }))).err(),
            Explorer::default().explore(session, workspace, &exploring(0)).err(),
        ];
        assert_eq!(errors.to_vec(), vec![Some(Error::MissingSchemas(vec!["random"])); 5]);
    }
}

/// A workspace that counts how often its files are read.
struct CountingWorkspace {
    files: MemoryWorkspace,
    revision: Option<u64>,
    reads: Cell<usize>,
}

impl CountingWorkspace {
    fn new(revision: Option<u64>, contents: &[(&str, &str)]) -> Self {
        Self { files: files(contents), revision, reads: Cell::new(0) }
    }
}

impl Workspace for CountingWorkspace {
    fn kind(&self, path: &str) -> Option<EntryKind> {
        self.files.kind(path)
    }

    fn list(&self, folder: &str) -> Result<Vec<String>, String> {
        self.files.list(folder)
    }

    fn read(&self, path: &str, limit: usize) -> Result<Vec<u8>, String> {
        self.reads.update(|reads| reads + 1);
        self.files.read(path, limit)
    }

    fn revision(&self) -> Option<u64> {
        self.revision
    }
}

mod reading {
    use super::*;

    /// Asks for the names of the stacks, which needs only the input. Returns whether a file was read for that.
    fn reads(session: &mut Session, workspace: &CountingWorkspace, path: &str, options: Value) -> bool {
        workspace.reads.set(0);
        assert_eq!(api::stack_names(session, workspace, path, &request(options)).unwrap().len(), 1);
        workspace.reads.get() > 0
    }

    #[test]
    fn an_input_is_read_once_for_each_revision() {
        let session = &mut session();
        for (revision, expected) in [(Some(1), [true, false]), (Some(2), [true, false]), (None, [true, true])] {
            let workspace = CountingWorkspace::new(revision, &[("main.tf", PET)]);
            assert_eq!([(); 2].map(|()| reads(session, &workspace, "", json!({}))), expected, "{revision:?}");
        }
    }

    #[test]
    fn a_new_revision_gives_the_new_text() {
        let session = &mut session();
        for revision in [1, 2] {
            let line = format!("a = {revision}");
            let workspace = CountingWorkspace::new(Some(revision), &[("main.tf", &format!("locals {{ {line} }}"))]);
            assert!(convert(session, &workspace, json!({ "to": "hcl" })).unwrap().text.unwrap().contains(&line));
        }
    }

    #[test]
    fn both_sides_of_a_migration_are_kept() {
        let workspace = CountingWorkspace::new(Some(1), &[("blue/main.tf", PET), ("green/main.tf", PET)]);
        let session = &mut session();
        let found = ["blue", "green", "blue", "green"].map(|path| reads(session, &workspace, path, json!({})));
        assert_eq!(found, [true, true, false, false]);
    }

    #[test]
    fn a_program_is_read_again_for_another_environment() {
        let (session, workspace) = (&mut session(), CountingWorkspace::new(Some(1), &[("main.ts", PROGRAM)]));
        for (mut options, name) in [
            (json!({ "env": { "NAME": "first" } }), "first"),
            (json!({ "env": { "NAME": "second" } }), "second"),
            (json!({ "env": { "NAME": null } }), "unnamed"),
            (json!({ "unsetOthers": true }), "unnamed"),
        ] {
            assert_eq!([(); 2].map(|()| reads(session, &workspace, "", options.clone())), [true, false], "{options}");
            options["to"] = json!("hcl");
            assert!(convert(session, &workspace, options).unwrap().text.unwrap().contains(&format!("{name} = 1")));
        }
    }

    #[test]
    fn an_input_is_read_again_after_each_change_to_the_schemas() {
        let changes: [fn(&mut Session); 3] = [
            |session| session.add_bundled_schema("null", twinform_assets::schema("null").unwrap()).unwrap(),
            |session| session.skip_bundled_schema("aws"),
            |session| {
                let schema = include_bytes!("../../../tests/fixtures/synthesized/own-schema/schema.json");
                session.add_schema_json(schema).unwrap();
            },
        ];
        let (session, workspace) = (&mut session(), CountingWorkspace::new(Some(1), &[("main.tf", PET)]));
        reads(session, &workspace, "", json!({}));
        for change in changes {
            change(session);
            assert_eq!([(); 2].map(|()| reads(session, &workspace, "", json!({}))), [true, false]);
        }
    }

    #[test]
    fn choosing_a_stack_leaves_the_others_for_later_jobs() {
        let (session, workspace) = (&mut session(), CountingWorkspace::new(Some(1), &TWO_STACKS));
        for (stack, names) in [(json!("prod"), &["prod"][..]), (Value::Null, &["dev", "prod"])] {
            let response = convert(session, &workspace, json!({ "to": "hcl", "stack": stack })).unwrap();
            assert_eq!(Vec::from_iter(response.stacks.iter().map(|stack| &stack.name)), names);
        }
    }
}

const TWO_STACKS: [(&str, &str); 2] = [
    ("stacks/dev/cdk.tf.json", r#"{ "locals": { "size": 1 } }"#),
    ("stacks/prod/cdk.tf.json", r#"{ "locals": { "size": 2 } }"#),
];

mod converting_alone {
    use super::*;

    fn convert_alone(workspace: &MemoryWorkspace, json: Value) -> Option<ConvertResponse> {
        api::convert_alone(&mut session(), workspace, &request(json)).unwrap()
    }

    #[test]
    fn it_gives_the_text_and_the_problems_of_a_full_conversion() {
        let json = r#"{ "resource": { "random_pet": { "server": { "length": 3, "colour": "red" } } } }"#;
        let backend = "terraform {\n  backend \"s3\" { bucket = \"states\" }\n}\n";
        let sources: [&[_]; 4] = [
            &[("main.tf", PET)],
            &[("main.tf", PET), ("backend.tf", backend)],
            &[("main.tf.json", json)],
            &[("main.tf", "locals { a = var.gone }")],
        ];
        for (source, target) in sources.iter().flat_map(|source| ["typescript", "hcl", "json"].map(|to| (source, to))) {
            let full = convert(&mut session(), &files(source), json!({ "to": target })).unwrap();
            let alone = convert_alone(&files(source), json!({ "to": target })).unwrap();
            assert_eq!((&alone.text, codes(&alone)), (&full.text, codes(&full)), "{source:?} to {target}");
            assert_eq!(alone.text.is_none(), codes(&alone) == [Code::UndeclaredVariable]);
            assert_eq!(alone.round_trip, RoundTripStatus::Unchecked);
        }
    }

    #[test]
    fn it_declines_what_needs_the_whole_core() {
        let to_hcl = || json!({ "to": "hcl" });
        for (source, options) in [
            (&[("main.ts", PROGRAM)][..], to_hcl()),
            (&[("main.py", "import cdktn")], to_hcl()),
            (&[("main.tf", PET), ("terraform.tfstate", "{}")], to_hcl()),
            (&[("main.tf", "terraform {\n  backend \"local\" {}\n}\n")], to_hcl()),
            (&TWO_STACKS, to_hcl()),
            (&[("main.tf", PET)], json!({ "to": "hcl", "project": true })),
            (&[("main.tf", PET)], json!({ "to": "hcl", "stack": "main" })),
        ] {
            assert!(convert_alone(&files(source), options.clone()).is_none(), "{source:?} with {options}");
        }
    }
}

mod requests {
    use super::*;

    /// `base` is the smallest valid request. `choices` are the fields that take one of a few names, and `optional` are
    /// those for which `null` means the default.
    #[track_caller]
    fn assert_strict<T: DeserializeOwned + Debug>(base: Value, choices: &[&str], optional: &[&str]) {
        let with = |field: &str, value: Value| {
            let mut json = base.clone();
            json[field] = value;
            let parsed = serde_json::from_str::<T>(&json.to_string());
            parsed.map(|request| format!("{request:?}")).map_err(|error| error.to_string())
        };
        // The second is in Rust's spelling, and JSON cannot set the others.
        for field in ["colour", "unset_others", "destination", "is_piped", "skips_round_trip", "diskRoot"] {
            assert!(with(field, json!(true)).is_err_and(|error| mentions(&error, field)), "{field}");
        }
        for field in choices {
            assert!(with(field, json!("cobol")).is_err_and(|error| mentions(&error, "cobol")), "{field}");
        }
        for field in optional {
            assert_eq!(with(field, Value::Null), Ok(format!("{:?}", request::<T>(base.clone()))), "{field}");
        }
    }

    #[test]
    fn json_refuses_unknown_fields_and_values_and_takes_null_for_the_default() {
        assert_strict::<ConvertRequest>(
            json!({ "to": "hcl" }),
            &["to", "from", "library", "bindings", "as"],
            &["stack", "from", "library", "bindings", "as", "name"],
        );
        assert_strict::<DiffRequest>(json!({}), &[], &["stack"]);
        assert_strict::<CheckRequest>(json!({}), &["from"], &["stack", "from", "workspace"]);
        assert_strict::<GraphRequest>(
            json!({}),
            &["from", "format", "flow"],
            &["stack", "from", "workspace", "format", "plan", "focus", "flow", "parallelism"],
        );
        let optional = "blue blueState blueServes blueStack green greenStack blueVarFiles workspace verdictFile days \
                        suffix tool infracost blueInfracost prices";
        assert_strict::<MigrateRequest>(json!({}), &["tool"], &Vec::from_iter(optional.split(' ')));
        assert_strict::<VerifyRequest>(json!({ "path": "a.json", "run": "01-prepare/blue" }), &[], &[]);
    }

    #[test]
    fn json_refuses_a_missing_field_and_a_value_out_of_range() {
        assert!(serde_json::from_value::<ConvertRequest>(json!({})).is_err());
        assert!(serde_json::from_value::<ConvertRequest>(json!({ "to": null })).is_err());
        assert!(serde_json::from_value::<VerifyRequest>(json!({ "path": "a.json" })).is_err());
        assert!(serde_json::from_value::<GraphRequest>(json!({ "parallelism": 0 })).is_err());
        assert!(serde_json::from_value::<MigrateRequest>(json!({ "verdicts": { "t.a": "cobol" } })).is_err());
    }

    /// In `json`, each path starts with `@`. It must set every field that takes text, so that no path is overlooked.
    #[track_caller]
    fn assert_paths<T: DeserializeOwned + Debug>(json: Value, paths_mut: fn(&mut T) -> Vec<&mut String>) {
        let mut request: T = request(json.clone());
        let paths = paths_mut(&mut request);
        assert_eq!(paths.len(), json.to_string().matches('@').count(), "{paths:?}");
        for path in paths {
            *path = path.strip_prefix('@').unwrap_or_else(|| panic!("{path} is not a path")).to_owned();
        }
        // Only the command line sets this field, after it has located the paths.
        let shown = format!("{request:?}").replace("disk_root: None", "");
        assert!(!["None", "[]", "\"\""].iter().any(|unset| shown.contains(unset)), "a field is not set in {shown}");
    }

    fn merged(parts: &[&Value]) -> Value {
        Value::Object(parts.iter().flat_map(|part| part.as_object().unwrap().clone()).collect())
    }

    #[test]
    fn paths_mut_gives_every_path_and_nothing_else() {
        let input = json!({ "path": "@input", "stack": "prod", "from": "hcl" });
        let reading = json!({ "env": { "A": "b" }, "envFiles": ["@a.env", "@b.env"] });
        let values = json!({ "varFiles": ["@a.tfvars", "@b.tfvars"], "vars": { "a": "b" }, "workspace": "prod" });

        let convert = json!({ "to": "hcl", "bindings": "prebuilt", "name": "web", "include": ["*.sh"] });
        assert_paths(merged(&[&input, &reading, &convert]), ConvertRequest::paths_mut);
        let check = json!({ "skip": ["literal-secret"] });
        assert_paths(merged(&[&input, &reading, &values, &check]), CheckRequest::paths_mut);
        let graph = json!({ "plan": "@plan.json", "fold": ["all"], "focus": "t.a", "flow": "down", "parallelism": 1 });
        assert_paths(merged(&[&input, &reading, &values, &graph]), GraphRequest::paths_mut);
        let diff = json!({ "firstPath": "@first", "secondPath": "@second", "stack": "prod" });
        assert_paths(merged(&[&reading, &diff]), |request: &mut DiffRequest| {
            let [first, second] = request.paths_mut();
            assert_eq!(second, ["@second"]);
            first.into_iter().chain(second).collect()
        });
        let migrate = json!({
            "blue": "@blue", "blueState": "@a.tfstate", "blueServes": ["example.com"], "blueStack": "prod",
            "green": "@green", "greenStack": "prod", "include": ["*.sh"], "workspace": "prod",
            "varFiles": ["@a.tfvars"], "blueVarFiles": ["@b.tfvars"], "verdictFile": "@verdicts.json",
            "steps": [100], "days": 1, "suffix": "next",
            "infracost": "@green.json", "blueInfracost": "@blue.json", "prices": "@prices.csv",
        });
        assert_paths(merged(&[&reading, &migrate]), MigrateRequest::paths_mut);
        let verify = json!({ "path": "@shown.json", "run": "01-prepare/blue", "migration": "@plan.json" });
        assert_paths(verify, VerifyRequest::paths_mut);
    }
}

fn exploring(source: u32) -> ExploreRequest {
    let (view, search) = (View::default(), String::new());
    ExploreRequest {
        source,
        path: String::new(),
        stack: String::new(),
        reading: Default::default(),
        variables: Default::default(),
        plan: None,
        is_plan_the_source: false,
        draw: Some(DrawOptions { view, arrangement: 0, parallelism: DEFAULT_PARALLELISM, selected: None, search }),
    }
}

mod explorer {
    use std::rc::Rc;

    use super::*;

    const FIRST: &str = "resource \"terraform_data\" \"a\" {}\n";
    const SECOND: &str = "resource \"terraform_data\" \"b\" { input = terraform_data.a.id }\n";
    const BROKEN: &str = "resource \"terraform_data\" \"b\" { input = }\n";

    fn explore(explorer: &mut Explorer, source: u32, blocks: &[&str]) -> ExploreResponse {
        explorer.explore(&mut session(), &files(&[("main.tf", &blocks.concat())]), &exploring(source)).unwrap()
    }

    /// The names of the resources that are drawn, whether the drawing is stale, and the codes of the problems.
    fn summary(response: ExploreResponse) -> (String, bool, Vec<Code>) {
        let drawing = response.drawing.unwrap();
        let names = BTreeSet::from_iter(drawing.items.iter().map(|item| item.address.replace("terraform_data.", "")));
        (String::from_iter(names), response.is_stale, response.problems.iter().map(|problem| problem.code).collect())
    }

    #[test]
    fn it_keeps_the_last_complete_graph_through_a_syntax_error() {
        let explorer = &mut Explorer::default();
        assert_eq!(summary(explore(explorer, 1, &[FIRST, SECOND])), ("ab".to_owned(), false, vec![]));
        for _ in 0..2 {
            assert_eq!(summary(explore(explorer, 1, &[FIRST, BROKEN])), ("ab".to_owned(), true, vec![Code::HclSyntax]));
        }
        assert_eq!(summary(explore(explorer, 1, &[FIRST])), ("a".to_owned(), false, vec![]));
    }

    #[test]
    fn it_draws_the_new_graph_after_an_error_that_is_not_one_of_syntax() {
        let explorer = &mut Explorer::default();
        explore(explorer, 1, &[FIRST, SECOND]);
        assert_eq!(summary(explore(explorer, 1, &[SECOND])), ("b".to_owned(), false, vec![Code::UndeclaredResource]));
    }

    #[test]
    fn it_never_shows_the_graph_of_another_source() {
        let explorer = &mut Explorer::default();
        explore(explorer, 1, &[FIRST, SECOND]);
        let (names, is_stale, codes) = summary(explore(explorer, 2, &[BROKEN]));
        assert!(!names.contains('a') && !is_stale && codes == [Code::HclSyntax], "{names} {is_stale} {codes:?}");
    }

    #[test]
    fn a_click_gets_its_answer_from_the_drawing_that_is_kept() {
        let workspace = CountingWorkspace::new(Some(1), &[("main.tf", &[FIRST, SECOND].concat())]);
        let (explorer, session, mut request) = (&mut Explorer::default(), &mut session(), exploring(1));
        let before = explorer.explore(session, &workspace, &request).unwrap();
        workspace.reads.set(0);
        request.draw.as_mut().unwrap().selected = Some("terraform_data.b".to_owned());
        let after = explorer.explore(session, &workspace, &request).unwrap();
        assert!(Rc::ptr_eq(&before.drawing.unwrap(), &after.drawing.unwrap()) && workspace.reads.get() == 0);
        assert_eq!(after.selected.unwrap().inspection.needs, ["terraform_data.a"]);
    }
}

mod wrong_calls {
    use super::*;

    /// `job` must be refused, and name these options in the session's spelling.
    #[track_caller]
    fn assert_names<T>(job: impl Fn(&mut Session) -> Result<T, Error>, options: &[(&str, Option<&str>)]) {
        let spelling = |name: &str, value: Option<&str>| format!("<{name}={}>", value.unwrap_or_default());
        let refusal = |mut session: Session| match job(&mut session).err() {
            Some(Error::WrongCall(text)) => text,
            other => panic!("not a wrong call: {other:?}"),
        };
        let (custom, default) = (refusal(session().with_spelling(spelling)), refusal(session()));
        for (name, value) in options {
            assert!(custom.contains(&spelling(name, *value)), "{custom}");
            let as_in_json = value.map_or((*name).to_owned(), |value| format!("{name}: \"{value}\""));
            assert!(mentions(&default, &as_in_json), "{default}");
        }
        assert!(!custom.contains("--"), "{custom}");
    }

    #[test]
    fn options_that_need_each_other_are_named_in_the_session_s_spelling() {
        let workspace = &files(&[("main.tf", PET)]);
        let construct = ("as", Some("construct"));
        for (options, named) in [
            (json!({ "to": "python", "name": "web" }), &[("name", None), construct][..]),
            (
                json!({ "to": "hcl", "as": "construct" }),
                &[construct, ("to", Some("typescript")), ("to", Some("python"))],
            ),
            (json!({ "to": "json", "rename": true }), &[("rename", None), ("to", Some("hcl"))]),
        ] {
            assert_names(|session| convert(session, workspace, options.clone()), named);
            assert_names(|session| api::convert_alone(session, workspace, &request(options.clone())), named);
        }
        let state = &files(&[("a.tfstate", r#"{ "version": 4, "resources": [] }"#)]);
        let over_state = request(json!({ "path": "a.tfstate", "plan": "a.tfstate" }));
        assert_names(|session| api::graph(session, state, &over_state), &[("plan", None)]);
    }

    #[test]
    fn a_missing_choice_is_named_in_the_session_s_spelling() {
        let (one_stack, two_stacks) = (&files(&[("main.tf", PET)]), &files(&TWO_STACKS));
        assert_names(|session| api::graph(session, two_stacks, &GraphRequest::default()), &[("stack", None)]);
        for (workspace, options, named) in [
            (one_stack, json!({ "blue": "" }), &[("green", None), ("copy", None)][..]),
            (one_stack, json!({ "green": "" }), &[("blue", None), ("blueServes", None)]),
            (two_stacks, json!({ "blue": "", "green": "" }), &[("blueStack", None)]),
            (two_stacks, json!({ "blue": "", "blueStack": "dev", "green": "" }), &[("greenStack", None)]),
        ] {
            assert_names(|session| api::migrate(session, workspace, &request(options.clone())), named);
        }
    }

    #[test]
    fn an_unknown_name_is_refused_with_the_known_ones() {
        let (session, workspace) = (&mut session(), &files(&TWO_STACKS));
        for (error, names) in [
            (convert(session, workspace, json!({ "to": "hcl", "stack": "live" })).err(), ["live", "dev", "prod"]),
            (
                api::diff(session, [workspace; 2].map(|side| side as _), &request(json!({ "stack": "live" }))).err(),
                ["live", "dev", "prod"],
            ),
            (
                api::check(session, workspace, &request(json!({ "skip": ["style"] }))).err(),
                ["style", "literal-secret", "unlocked-state"],
            ),
        ] {
            let Some(Error::WrongCall(text)) = error else { panic!("not a wrong call: {error:?}") };
            assert!(names.iter().all(|name| mentions(&text, name)), "{text}");
        }
    }
}

/// It cannot read one file, and always has the same revision.
struct WithUnreadable(MemoryWorkspace, &'static str);

impl Workspace for WithUnreadable {
    fn kind(&self, path: &str) -> Option<EntryKind> {
        self.0.kind(path)
    }

    fn list(&self, folder: &str) -> Result<Vec<String>, String> {
        self.0.list(folder)
    }

    fn read(&self, path: &str, limit: usize) -> Result<Vec<u8>, String> {
        if path == self.1 { Err("permission denied".to_owned()) } else { self.0.read(path, limit) }
    }

    fn revision(&self) -> Option<u64> {
        Some(1)
    }
}

#[test]
fn diff_never_says_same_when_it_cannot_tell() {
    let differences = |values: [&str; 2], unreadable| {
        let [first, second] = values.map(|value| {
            let text = format!("output \"a\" {{ value = {value} }}");
            WithUnreadable(files(&[("main.tf", &text), ("boot.sh", "true")]), unreadable)
        });
        let response = api::diff(&mut session(), [&first, &second], &Default::default()).unwrap();
        assert_eq!(response.same, response.differences.is_empty());
        Vec::from_iter(response.differences.into_iter().map(|row| row.subject))
    };
    assert_eq!(differences(["file(\"boot.sh\")"; 2], ""), [""; 0]);
    assert_eq!(differences(["file(\"boot.sh\")"; 2], "boot.sh"), ["file boot.sh"]);
    assert_eq!(differences(["1", "2"], ""), ["output.a.value"]);
}

#[test]
fn the_explorer_gives_a_terragrunt_tree_its_environment() {
    let unit = "dependency \"db\" {\n  config_path = \"../${get_env(\"STORE\")}\"\n}\n";
    let workspace = files(&[("app/terragrunt.hcl", unit), ("db/terragrunt.hcl", "")]);
    let codes = |env: Value| {
        let request = ExploreRequest {
            source: 0,
            path: String::new(),
            stack: String::new(),
            reading: request(json!({ "env": env })),
            variables: Default::default(),
            plan: None,
            is_plan_the_source: false,
            draw: None,
        };
        let response = Explorer::default().explore(&mut session(), &workspace, &request).unwrap();
        Vec::from_iter(response.problems.iter().map(|problem| problem.code))
    };
    assert_eq!(codes(json!({})), [Code::UnknownTerragruntPath]);
    assert_eq!(codes(json!({ "STORE": "db" })), []);
}

#[test]
fn only_a_job_that_reads_python_asks_for_the_parser() {
    let (hcl, mut session) = (files(&[("main.tf", "output \"a\" { value = 1 }")]), Session::default());
    assert!(convert(&mut session, &hcl, json!({ "to": "typescript" })).is_ok());
    assert_eq!(convert(&mut session, &hcl, json!({ "to": "python" })).err(), Some(Error::MissingPythonParser));
    let unchecked = ConvertRequest { skips_round_trip: true, ..request(json!({ "to": "python" })) };
    let python = files(&[("main.py", &api::convert(&mut session, &hcl, &unchecked).unwrap().text.unwrap())]);
    assert_eq!(convert(&mut session, &python, json!({ "to": "hcl" })).err(), Some(Error::MissingPythonParser));

    session.set_python_parser(api::PythonParser::remote(api::answer_python_request));
    for (source, to) in [(&hcl, "python"), (&python, "hcl")] {
        let response = convert(&mut session, source, json!({ "to": to })).unwrap();
        assert_eq!(response.round_trip, api::RoundTripStatus::Verified);
    }
}

#[test]
fn diff_compares_every_folder_of_stacks_that_share_a_name() {
    let side = |dev_value: u8| {
        let stack = |value: u8| {
            let program = "import { App, TerraformOutput, TerraformStack } from \"cdktn\";\nconst app = new App();";
            format!(
                "{program}\nnew TerraformOutput(new TerraformStack(app, \"main\"), \"a\", {{ value: {value} }});\napp.synth();"
            )
        };
        let settings = r#"{ "language": "typescript", "app": "npx tsx main.ts" }"#;
        let (dev, prod) = (stack(dev_value), stack(9));
        files(&[
            ("dev/main.ts", &dev),
            ("dev/cdktf.json", settings),
            ("prod/main.ts", &prod),
            ("prod/cdktf.json", settings),
        ])
    };
    let response = api::diff(&mut session(), [&side(1), &side(2)], &DiffRequest::default()).unwrap();
    assert_eq!(Vec::from_iter(response.differences.iter().map(|row| &row.subject)), ["dev: output.a.value"]);
}

#[test]
fn a_migration_refuses_options_that_contradict_each_other() {
    let workspace = files(&[("old/main.tf", ""), ("new/main.tf", ""), ("a.tfstate", "{}")]);
    for (options, named) in [
        (json!({ "blue": "old", "blueServes": ["a.example"], "green": "new" }), "blueServes"),
        (json!({ "blueState": "a.tfstate", "blueServes": ["a.example"], "green": "new" }), "blueState"),
        (json!({ "blue": "old", "green": "new", "copy": true }), "copy"),
    ] {
        let error = api::migrate(&mut session(), &workspace, &request(options)).err();
        assert!(matches!(&error, Some(Error::WrongCall(message)) if message.contains(named)), "{error:?}");
    }
}
