//! Decides, for each mention of a path, which files go along and which are left.

use std::collections::{BTreeMap, BTreeSet};

use super::left::{Left, Reason};
use super::mentions::{self, Certainty, Mention, Usage, is_asset};
use super::modules::Tree;
use super::search::{Caution, Match, Search, is_of_tools};
use super::{OUTSIDE, Setting};
use crate::input::{is_configuration_file, is_variable_file};
use crate::project::deployment::Harm;
use crate::source::private::is_state_name;
use crate::source::{Code, Diagnostic, EntryKind, Span, path};

const SCRIPTS: [&str; 7] = [".bash", ".js", ".mjs", ".ps1", ".py", ".rb", ".sh"];

/// Paths are those of the workspace.
#[derive(Default)]
pub struct Gathered {
    /// By the position of the module from whose folder their paths start.
    pub files: BTreeMap<usize, BTreeSet<String>>,
    pub moved: Moved,
    pub left: Left,
    pub ignored: BTreeSet<String>,
    pub folders: BTreeSet<String>,
}

/// What goes under [`OUTSIDE`].
#[derive(Default)]
pub struct Moved {
    pub files: BTreeSet<String>,
    /// The module sources and the paths that lead to them, as the root has written them.
    pub sources: BTreeSet<String>,
    pub paths: BTreeSet<String>,
}

pub fn gather(
    search: &mut Search<'_>,
    tree: &Tree<'_>,
    setting: Setting<'_>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Gathered {
    let mentions = mentions::find(search.workspace, tree);
    let module_folders = tree.modules.iter().flat_map(|it| path::ancestors(&it.folder)).collect();
    let mut gatherer = Gatherer { search, tree, module_folders, setting, gathered: Gathered::default(), diagnostics };
    mentions.iter().for_each(|mention| gatherer.follow(mention));
    gatherer.gathered
}

pub fn is_copied_outside(written: &str, span: Span) -> Diagnostic {
    let message = format!("{written} needs files from outside the module's folder. They are copied to {OUTSIDE}/.");
    Diagnostic::notice(Code::OutsideFileCopied, span, message, "The path follows them, so what is read stays the same.")
}

struct Gatherer<'a, 's> {
    search: &'a mut Search<'s>,
    tree: &'a Tree<'a>,
    /// Each folder that is a module's, or holds one.
    module_folders: BTreeSet<&'a str>,
    setting: Setting<'a>,
    gathered: Gathered,
    diagnostics: &'a mut Vec<Diagnostic>,
}

impl Gatherer<'_, '_> {
    fn follow(&mut self, mention: &Mention) {
        let Mention { place, usage, certainty, span, .. } = mention;
        let (root, own) = (self.search.root, self.tree.folder(place.anchor));
        let harm = if *usage == Usage::LookedFor { Harm::Silent } else { Harm::Visible };
        let top = path::resolve(own, &place.fixed).filter(|top| self.search.workspace.kind(top).is_some());
        let Some(top) = top else {
            self.search.absent.insert(path::join(own, &place.fixed));
            return self.report_absence(mention);
        };
        if !place.is_bounded {
            return self.leave_folder(mention, &top, Reason::UnknownPath, harm);
        }
        if *usage == Usage::Word && place.glob.is_none() && self.search.workspace.kind(&top) == Some(EntryKind::Folder)
        {
            let is_below = path::below(&top, root).is_some_and(|rest| !rest.is_empty());
            if is_below {
                self.gathered.left.add(*span, Reason::Unsure, harm, path::relative(root, &top));
            }
            return;
        }
        if matches!(usage, Usage::Word | Usage::Path) && SCRIPTS.iter().any(|ending| top.ends_with(ending)) {
            self.leave_folder(mention, path::parent(&top), Reason::BesideScript, harm);
        }
        let is_inside = path::below(&top, root).is_some();
        let home = if is_inside || path::below(&top, own).is_some() { own } else { &top };
        let found = self.matches(mention, &top, home);
        let leaves_root =
            |written: &&String| path::resolve(root, written).is_some_and(|it| path::below(&it, root).is_none());
        let written = mention.written.as_ref().filter(leaves_root);
        if place.anchor == 0 && !is_inside && written.is_none() {
            if !found.is_empty() {
                self.keep_outside(mention, &top, harm);
            }
            return;
        }

        let mut files = BTreeSet::new();
        let is_named = mention.certainty == Certainty::Fixed && place.glob.is_none();
        for Match { file, caution } in found {
            let is_own = path::parent(&file) == root && written.is_none();
            let reason = match caution {
                _ if is_own && is_configuration_file(path::file_name(&file)) => {
                    self.report_own_file(mention, path::file_name(&file));
                    continue;
                }
                // The stack's own state goes where its backend says.
                _ if is_state_name(path::parts(&path::relative(root, &file)).next().unwrap_or_default()) => continue,
                _ if *usage == Usage::Written && *certainty != Certainty::Possible && place.glob.is_none() => None,
                Some(_) if is_named && file == top && !is_state_name(path::file_name(&file)) => None,
                Some(Caution::Private) => Some(Reason::Private),
                Some(Caution::Linked) => Some(Reason::Linked),
                Some(Caution::OfTools) => Some(Reason::OfTools),
                None => (mention.certainty == Certainty::Possible).then_some(Reason::OtherValue),
            };
            match reason {
                None => {
                    let is_ignored = caution == Some(Caution::Linked) || *usage == Usage::Written;
                    self.gathered.ignored.extend(is_ignored.then(|| file.clone()));
                    files.insert(file);
                }
                Some(_) if *usage == Usage::File && file != top => {}
                Some(reason) => {
                    // A provider takes a folder as it finds it.
                    let is_in_folder = place.glob.is_none() && file != top;
                    let harm = if is_in_folder && *usage == Usage::Folder { Harm::Silent } else { harm };
                    let is_possible = mention.certainty == Certainty::Possible;
                    let reason = if is_possible { Reason::OtherValue } else { reason };
                    self.gathered.left.add(*span, reason, harm, path::relative(root, &file));
                }
            }
        }
        let finds_new_file = |glob: &String| top == root && fast_glob::glob_match(glob, self.setting.main_file);
        if *usage == Usage::LookedFor
            && mention.certainty != Certainty::Possible
            && place.glob.iter().any(finds_new_file)
        {
            self.report_own_file(mention, self.setting.main_file);
        }
        match written {
            Some(written) if mention.certainty != Certainty::Possible => {
                self.diagnostics.push(is_copied_outside(written, *span));
                self.gathered.moved.paths.insert(written.clone());
                self.gathered.moved.files.append(&mut files);
            }
            _ => self.gathered.files.entry(place.anchor).or_default().append(&mut files),
        }
    }

    fn matches(&mut self, Mention { place, usage, certainty, .. }: &Mention, top: &str, home: &str) -> Vec<Match> {
        let is_module = |folder: &str| path::below(folder, top).is_some();
        let glob = match (&place.glob, self.search.workspace.kind(top), usage) {
            (None, Some(EntryKind::File), _) => return vec![self.search.one(top, home)],
            (Some(glob), _, Usage::Path | Usage::Folder)
                if !path::file_name(glob).contains('.') && !glob.contains("**") =>
            {
                let found = [glob.clone(), format!("{glob}/**")].map(|glob| self.search.matching(top, &glob, home));
                return found.concat();
            }
            (Some(glob), ..) => glob.as_str(),
            // The module's own folder is named for many reasons, and only a few arguments read it.
            (None, _, Usage::Path) if is_module(self.search.root) || is_module(self.tree.folder(place.anchor)) => {
                return Vec::new();
            }
            (None, _, Usage::Path | Usage::Folder) => "**",
            (None, ..) => return Vec::new(),
        };
        if glob.starts_with("**") && *certainty != Certainty::Possible {
            self.gathered.folders.insert(top.to_owned());
        }
        self.search.matching(top, glob, home).to_vec()
    }

    /// Names what is in a folder, where it is not known which of that is read.
    fn leave_folder(&mut self, mention: &Mention, top: &str, reason: Reason, harm: Harm) {
        let is_about_module = |name: &str| {
            let name = name.to_lowercase();
            is_configuration_file(&name)
                || is_variable_file(&name)
                || is_state_name(&name)
                || is_of_tools(&name)
                || name.starts_with('.') && !name.starts_with(".env")
                || ["readme", "changelog", "license", "makefile"].iter().any(|it| name.starts_with(it))
        };
        let names = self.search.workspace.list(top).unwrap_or_default();
        for name in names.iter().filter(|name| mention.usage != Usage::File && !is_about_module(name)) {
            let entry = path::join(top, name);
            if !self.module_folders.contains(&*entry) {
                self.gathered.left.add(mention.span, reason, harm, path::relative(self.search.root, &entry));
            }
        }
    }

    /// The path cannot be changed: a new one could change the plan, or it is not written in the root.
    fn keep_outside(&mut self, mention: &Mention, top: &str, harm: Harm) {
        let new_target = self.setting.working_folder.and_then(|it| path::resolve(it, &mention.place.fixed));
        if new_target.as_deref() != Some(top) && mention.certainty != Certainty::Possible {
            let shown = mention.shown();
            let message = format!(
                "The place {shown} lies outside the module's folder, and Terraform will run in another folder."
            );
            let remedy = "Make the path absolute, or move the files into the module.";
            self.diagnostics.push(self.setting.deployment.risk(
                Code::PathOutsideModule,
                harm,
                mention.span,
                message,
                remedy,
            ));
        }
    }

    /// In the stack's folder, Terraform would read the old configuration beside the new one.
    fn report_own_file(&mut self, mention: &Mention, name: &str) {
        let harm = match (mention.usage, mention.certainty) {
            (Usage::File, _) | (_, Certainty::Possible) => return,
            (Usage::LookedFor | Usage::Folder, _) => Harm::Silent,
            _ if mention.place.glob.is_some() => return,
            _ => Harm::Visible,
        };
        let message = match &mention.place.glob {
            None if path::file_name(&mention.place.fixed) == name => {
                format!("{name} is part of this configuration, so it is not copied.")
            }
            _ => "This takes in the configuration's own files, and those will be others.".to_owned(),
        };
        let remedy = "Keep what is to be read in a folder of its own, and refer to that.";
        self.diagnostics.push(self.setting.deployment.risk(
            Code::ConfigurationReadsItself,
            harm,
            mention.span,
            message,
            remedy,
        ));
    }

    fn report_absence(&mut self, mention @ Mention { place, usage, certainty, span, .. }: &Mention) {
        let (shown, remedy) = (mention.shown(), "Put it where the path says, as seen from the stack's folder.");
        self.diagnostics.push(match usage {
            _ if *certainty == Certainty::Possible => return,
            _ if is_asset(shown) => Diagnostic::warning(
                Code::MissingAsset,
                *span,
                format!("The asset {shown} was not supplied."),
                "Synthesize again and convert the stack's whole folder, or put it where the path says.",
            ),
            Usage::Read if place.glob.is_none() && *certainty == Certainty::Fixed => {
                Diagnostic::warning(Code::MissingFile, *span, format!("The file {shown} was not supplied."), remedy)
            }
            Usage::LookedFor if place.glob.is_some() && self.setting.may_lack_files => {
                let message =
                    format!("The folder {shown} was not supplied, and Terraform would plan without its files.");
                self.setting.deployment.risk(
                    Code::MissingFolder,
                    Harm::Silent,
                    *span,
                    message,
                    "Give the module's whole folder.",
                )
            }
            _ => return,
        });
    }
}
