//! Migration plans. The conformance suite validates their Terraform, and the rehearsal applies it.

mod cases;
mod changes;
mod contents;
mod inputs;
mod laws;
mod live;
mod moves;
mod pairing;
mod phases;
mod properties;
mod restraint;
mod safety;
mod verdicts;
mod verify;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use serde_json::{Value as Json, json};
use twinform_core::internals::Content;
use twinform_core::internals::migrate::{
    Blue, Configuration, Decision, Migration, Operation, Options, Phase, Plan, Risk, RiskCode, Step, Strategy, Verdict,
    migrate,
};
use twinform_core::internals::source::{Diagnostic, MemoryWorkspace};

use crate::module::Module;

const BOTH: [Strategy; 2] = [Strategy::BlueGreen, Strategy::InPlace];
const NONE: [&str; 0] = [];

/// Files whose green is in `green/`, and whose blue is in `blue/` or is the file `blue`.
struct Case {
    files: BTreeMap<String, String>,
    options: Options,
}

struct Planned(Migration);

impl Case {
    fn of(blue: &str, green: &str) -> Self {
        Self::with(&[("blue/main.tf", blue), ("green/main.tf", green)])
    }

    /// As `--copy` plans it.
    fn copy_of(stack: &str) -> Self {
        let mut case = Self::of(stack, stack);
        case.options.copies = true;
        case
    }

    fn with(files: &[(&str, &str)]) -> Self {
        let files = files.iter().map(|(name, text)| ((*name).to_owned(), (*text).to_owned())).collect();
        Self { files, options: Options { disk_root: Some("/".to_owned()), ..Options::default() } }
    }

    /// All of its files, for the message of a failure.
    fn text(&self) -> String {
        self.files.iter().map(|(name, text)| format!("──── {name}\n{text}\n")).collect()
    }

    fn choosing(mut self, address: &str, verdict: Verdict) -> Self {
        self.options.verdicts.insert(address.to_owned(), verdict);
        self
    }

    #[track_caller]
    fn plan(&self) -> Planned {
        let mut migration = self.try_plan().unwrap_or_else(|error| panic!("{error:?}\n{}", self.text()));
        for file in &mut migration.files {
            if let Content::Copy(source) = &file.content {
                file.content = Content::Text(self.files[source].clone());
            }
        }
        Planned(migration)
    }

    fn try_plan(&self) -> Result<Migration, Diagnostic> {
        let workspace = MemoryWorkspace::from_iter(self.files.clone());
        let [blue, green] = ["blue", "green"].map(|folder| twinform_core::internals::read(&workspace, folder, None));
        let side = |input| Configuration { input, stack: &input.stacks[0] };
        let blue = if self.files.contains_key("blue") { Blue::File("blue") } else { Blue::Configuration(side(&blue)) };
        migrate(&workspace, blue, side(&green), &Module::of::<&str>(&[]).schemas(), &self.options)
    }
}

impl Planned {
    #[track_caller]
    fn decision(&self, address: &str) -> &Decision {
        self.0.plan.resources.iter().find(|it| it.address == address).unwrap()
    }

    fn verdicts(&self) -> String {
        Vec::from_iter(self.0.plan.resources.iter().map(|it| format!("{} {}", it.address, it.verdict.name())))
            .join(", ")
    }

    /// The first risk with this code. Its sentence must have all of `names` between backticks.
    #[track_caller]
    fn risk(&self, code: RiskCode, names: &[&str]) -> &Risk {
        let risks = &self.0.plan.risks;
        let Some(risk) = risks.iter().find(|risk| risk.code == Some(code)) else { panic!("No {code:?} in {risks:#?}") };
        assert_names(&risk.sentence(), names);
        risk
    }

    /// The phase must be stopped, and that risk must be among the reasons.
    #[track_caller]
    fn assert_stopped_by(&self, phase: &str, code: RiskCode, names: &[&str]) {
        assert_has(&self.stop(phase), &[&self.risk(code, names).sentence()]);
    }

    #[track_caller]
    fn phase(&self, name: &str) -> &Phase {
        self.0.plan.blue_green.iter().chain(&self.0.plan.in_place).find(|phase| phase.id.ends_with(name)).unwrap()
    }

    fn runs(&self, strategy: Strategy) -> bool {
        self.0.plan.phases(strategy).iter().all(|phase| phase.is_runnable)
    }

    /// The reasons why a phase is stopped. It must be stopped, and so have no steps and no files.
    #[track_caller]
    fn stop(&self, name: &str) -> String {
        let phase = self.phase(name);
        assert!(!phase.is_runnable && phase.steps.is_empty() && self.root(&phase.id).is_empty(), "{phase:#?}");
        phase.needs.join("\n")
    }

    /// The addresses at which the steps of a strategy expect one of these operations, in alphabetical order.
    fn done(&self, strategy: Strategy, operations: &[Operation]) -> Vec<&str> {
        addresses(self.0.plan.phases(strategy).iter().flat_map(|phase| &phase.steps), operations)
    }

    /// The same as [`Self::done`], for the rollbacks.
    fn undone(&self, strategy: Strategy, operations: &[Operation]) -> Vec<&str> {
        addresses(self.0.plan.phases(strategy).iter().flat_map(|phase| &phase.rollback), operations)
    }

    /// The command of the step that deletes or replaces an instance.
    #[track_caller]
    fn destroying(&self, strategy: Strategy, address: &str) -> &str {
        let mut steps = self.0.plan.phases(strategy).iter().flat_map(|phase| &phase.steps);
        let step = steps.find(|step| addresses([*step], &[Operation::Delete, Operation::Replace]).contains(&address));
        step.unwrap().command.as_ref().unwrap()
    }

    #[track_caller]
    fn commands(&self, phase: &str) -> String {
        Vec::from_iter(self.phase(phase).steps.iter().filter_map(|step| step.command.as_deref())).join("\n")
    }

    /// The operations that the first run of a phase expects, each with whether it is optional.
    #[track_caller]
    fn operations(&self, phase: &str) -> Vec<(Operation, bool)> {
        let step = self.phase(phase).steps.iter().find(|step| step.run.is_some()).unwrap();
        step.expected.iter().map(|expected| (expected.operation, expected.is_optional)).collect()
    }

    /// Whether the advice opens as it does for two equal sides, where it is certain that no running resource changes.
    fn advises_as_for_equal_sides(plan: &Plan) -> bool {
        static ADVICE: LazyLock<String> = LazyLock::new(|| {
            let queue = resource("aws_sqs_queue.a", "");
            Case::of(&queue, &queue).plan().0.plan.reasons.concat()
        });
        plan.reasons[0].starts_with(&*ADVICE)
    }

    /// The files of a root, such as `build-green/green`, by their paths in it.
    fn root(&self, name: &str) -> BTreeMap<&str, &str> {
        let texts = self.0.files.iter().filter_map(|file| match &file.content {
            Content::Text(text) => Some((file.path.split_once(&format!("{name}/"))?.1, text.as_str())),
            _ => None,
        });
        texts.collect()
    }

    /// All of a root, with single spaces between its words.
    fn text(&self, root: &str) -> String {
        Vec::from_iter(self.root(root).into_values().flat_map(str::split_whitespace)).join(" ")
    }

    fn all_text(&self) -> String {
        self.0.files.iter().map(|file| format!("{:?}", file.content)).collect()
    }
}

fn addresses<'a>(steps: impl IntoIterator<Item = &'a Step>, operations: &[Operation]) -> Vec<&'a str> {
    let expected = steps.into_iter().flat_map(|step| &step.expected).filter(|it| operations.contains(&it.operation));
    BTreeSet::from_iter(expected.map(|it| it.address.as_str())).into_iter().collect()
}

/// A semicolon in the body stands for the end of a line.
fn resource(address: &str, body: &str) -> String {
    format!("resource \"{}\" {{\n{}\n}}\n", address.replace('.', "\" \""), body.replace(';', "\n"))
}

/// A state file with these addresses and attributes.
fn state(objects: &[(&str, Json)]) -> String {
    let resources = Vec::from_iter(objects.iter().map(|(address, attributes)| {
        let (type_name, name) = address.split_once('.').unwrap();
        json!({ "mode": "managed", "type": type_name, "name": name, "instances": [{ "attributes": attributes }] })
    }));
    json!({ "version": 4, "terraform_version": "1.9.0", "resources": resources }).to_string()
}

/// The user's text in a sentence, which is all that stands between backticks.
fn names_in(sentence: &str) -> Vec<&str> {
    sentence.split('`').skip(1).step_by(2).collect()
}

/// Reduces each surprise of `verify` to its operation, if it has one, and its names: "replace t.a name".
fn outlines(surprises: Vec<String>) -> Vec<String> {
    use Operation::{Create, Delete, Forget, Import, Move, Replace, Update};
    let operations = [Import, Move, Create, Update, Replace, Forget, Delete].map(Operation::name);
    let outline = |sentence: &String| {
        let operation = sentence.split(' ').find(|word| operations.contains(word));
        Vec::from_iter(operation.into_iter().chain(names_in(sentence))).join(" ")
    };
    surprises.iter().map(outline).collect()
}

#[track_caller]
fn assert_names(sentence: &str, names: &[&str]) {
    for name in names {
        assert!(names_in(sentence).contains(name), "`{name}` is not in:\n{sentence}");
    }
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

#[track_caller]
fn assert_in_order(text: &str, parts: &[&str]) {
    let mut rest = text;
    for part in parts {
        let Some((_, after)) = rest.split_once(part) else { panic!("{part:?} does not come next in:\n{text}") };
        rest = after;
    }
}
