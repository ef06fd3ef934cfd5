//! Migration plans. The conformance suite validates their Terraform, and the rehearsal applies it.

mod inputs;
mod laws;
mod moves;
mod phases;
mod safety;
mod verdicts;
mod verify;

use std::collections::BTreeMap;

use twinform_core::Content;
use twinform_core::migrate::{Blue, Configuration, Decision, Migration, Options, Phase, Verdict, migrate};
use twinform_core::source::{Diagnostic, MemoryWorkspace};

use crate::module::Module;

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
        Self { files, options: Options::default() }
    }

    fn choosing(mut self, address: &str, verdict: Verdict) -> Self {
        self.options.verdicts.insert(address.to_owned(), verdict);
        self
    }

    #[track_caller]
    fn plan(&self) -> Planned {
        Planned(self.try_plan().unwrap_or_else(|error| panic!("{error:?}\n{:#?}", self.files)))
    }

    fn try_plan(&self) -> Result<Migration, Diagnostic> {
        let workspace = MemoryWorkspace::from_iter(self.files.clone());
        let [blue, green] = ["blue", "green"].map(|folder| twinform_core::read(&workspace, folder, None));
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

    fn risks(&self) -> String {
        Vec::from_iter(
            self.0.plan.risks.iter().map(|it| format!("{} {}", it.blocking().unwrap_or("Note"), it.sentence())),
        )
        .join("\n")
    }

    #[track_caller]
    fn phase(&self, name: &str) -> &Phase {
        self.0.plan.blue_green.iter().chain(&self.0.plan.in_place).find(|phase| phase.id.ends_with(name)).unwrap()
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

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "{part:?} is not in:\n{text}"));
}
