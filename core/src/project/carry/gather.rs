//! Decides, for each mention of a path, which files are copied and which are omitted.

use std::collections::{BTreeMap, BTreeSet};

use super::mentions::{self, Certainty, Mention, Usage, is_asset};
use super::omitted::{Omitted, Reason};
use super::options::CarryOptions;
use super::redirect::EXTERNAL_FOLDER;
use super::search::{Caution, Match, Search, is_tool_entry};
use super::tree::{ROOT, Tree};
use crate::input::{is_configuration_file, is_variable_file};
use crate::project::deployment::Harm;
use crate::project::folders::names_in;
use crate::source::private::is_state_name;
use crate::source::{Code, Diagnostic, EntryKind, Span, path};

const SCRIPT_EXTENSIONS: [&str; 7] = [".bash", ".js", ".mjs", ".ps1", ".py", ".rb", ".sh"];

/// All files and folders are given by their workspace paths.
#[derive(Default)]
pub struct Gathered {
    /// The files to copy, by the index of the module in whose folder their written paths start.
    pub files: BTreeMap<usize, BTreeSet<String>>,
    pub external: External,
    pub omitted: Omitted,
    pub ignored: BTreeSet<String>,
    pub folders: BTreeSet<String>,
}

/// What goes into [`EXTERNAL_FOLDER`].
#[derive(Default)]
pub struct External {
    pub files: BTreeSet<String>,
    /// The module sources that lead to the files, as they are written in the root.
    pub sources: BTreeSet<String>,
    /// The same for the paths in file functions.
    pub paths: BTreeSet<String>,
}

pub fn gather(
    search: &mut Search<'_>,
    tree: &Tree<'_>,
    options: CarryOptions<'_>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Gathered {
    let mentions = mentions::find(search.workspace, tree);
    let module_folders = tree.modules.iter().flat_map(|module| path::ancestors(&module.folder)).collect();
    let mut gatherer = Gatherer { search, tree, module_folders, options, gathered: Gathered::default(), diagnostics };
    mentions.iter().for_each(|mention| gatherer.follow(mention));
    gatherer.gathered
}

pub fn external_notice(written: &str, span: Span) -> Diagnostic {
    let message =
        format!("{written} needs files from outside the module's folder. They are copied to {EXTERNAL_FOLDER}/.");
    Diagnostic::notice(
        Code::OutsideFileCopied,
        span,
        message,
        "The path now points at the copies, so Terraform reads the same files.",
    )
}

struct Gatherer<'a, 's> {
    search: &'a mut Search<'s>,
    tree: &'a Tree<'a>,
    /// Each folder that is a module's, or holds one.
    module_folders: BTreeSet<&'a str>,
    options: CarryOptions<'a>,
    gathered: Gathered,
    diagnostics: &'a mut Vec<Diagnostic>,
}

/// What happens to one file that a path matches.
enum Decision {
    Copy,
    /// The file is not copied, and the user is told.
    Omit(Reason),
    /// The file is not copied, and there is nothing to tell.
    Skip,
}

impl Gatherer<'_, '_> {
    fn follow(&mut self, mention: &Mention) {
        let (root, workspace) = (self.search.root, self.search.workspace);
        let Some(module_folder) = self.tree.folder(mention.path.anchor) else {
            return self.diagnostics.push(Diagnostic::internal("a path starts in a module that was not read"));
        };
        // `target` is the file or folder that the path names, or the folder that its glob starts in.
        let target =
            path::resolve(module_folder, &mention.path.fixed).filter(|target| workspace.kind(target).is_some());
        let Some(target) = target else {
            self.search.absent.insert(path::join(module_folder, &mention.path.fixed));
            return self.report_missing(mention);
        };
        if !mention.path.is_bounded {
            return self.omit_contents(mention, &target, Reason::UnknownPath);
        }
        if mention.usage == Usage::Word
            && mention.path.glob.is_none()
            && workspace.kind(&target) == Some(EntryKind::Folder)
        {
            if path::below(&target, root).is_some_and(|rest| !rest.is_empty()) {
                self.omit(mention, &target, Reason::AmbiguousWord, harm_of(mention));
            }
            return;
        }
        if matches!(mention.usage, Usage::Word | Usage::Path)
            && SCRIPT_EXTENSIONS.iter().any(|ending| target.ends_with(ending))
        {
            self.omit_contents(mention, path::parent(&target), Reason::BesideScript);
        }

        let matches = self.matches(mention, &target, module_folder);
        let is_outside = |file: &str| path::below(file, root).is_none();
        let redirected = mention
            .written
            .as_ref()
            .filter(|written| path::resolve(root, written).is_some_and(|file| is_outside(&file)));
        if mention.path.anchor == ROOT && is_outside(&target) && redirected.is_none() {
            if !matches.is_empty() {
                self.report_outside(mention, &target);
            }
            return;
        }
        let mut files = self.choose(mention, &target, matches, redirected.is_some());
        if target == root && self.lists_main_file(mention) {
            self.report_own_file(mention, self.options.main_file);
        }
        match redirected {
            Some(written) if mention.certainty != Certainty::Possible => {
                self.diagnostics.push(external_notice(written, mention.span));
                self.gathered.external.paths.insert(written.clone());
                self.gathered.external.files.append(&mut files);
            }
            _ => self.gathered.files.entry(mention.path.anchor).or_default().append(&mut files),
        }
    }

    fn matches(&mut self, mention: &Mention, target: &str, module_folder: &str) -> Vec<Match> {
        let root = self.search.root;
        let is_in = |folder: &str| path::below(target, folder).is_some();
        let boundary = if is_in(root) || is_in(module_folder) { module_folder } else { target };
        let holds = |folder: &str| path::below(folder, target).is_some();
        let glob = match (&mention.path.glob, self.search.workspace.kind(target), mention.usage) {
            (None, Some(EntryKind::File), _) => return vec![self.search.one(target, boundary)],
            // A name without an extension may be that of a folder.
            (Some(glob), _, Usage::Path | Usage::Folder)
                if !path::file_name(glob).contains('.') && !glob.contains("**") =>
            {
                return [glob, &format!("{glob}/**")].map(|glob| self.search.matching(target, glob, boundary)).concat();
            }
            (Some(glob), ..) => glob.as_str(),
            // The module's own folder is named for many reasons, and only a few arguments read it.
            (None, _, Usage::Path) if holds(root) || holds(module_folder) => return Vec::new(),
            (None, _, Usage::Path | Usage::Folder) => "**",
            (None, ..) => return Vec::new(),
        };
        if glob.starts_with("**") && mention.certainty != Certainty::Possible {
            self.gathered.folders.insert(target.to_owned());
        }
        self.search.matching(target, glob, boundary).to_vec()
    }

    /// Returns the matches that are copied, and reports the others.
    fn choose(
        &mut self,
        mention: &Mention,
        target: &str,
        matches: Vec<Match>,
        is_redirected: bool,
    ) -> BTreeSet<String> {
        let mut files = BTreeSet::new();
        for found in matches {
            let name = path::file_name(&found.file);
            if path::parent(&found.file) == self.search.root && !is_redirected && is_configuration_file(name) {
                self.report_own_file(mention, name);
                continue;
            }
            match decide(mention, self.search.root, target, &found) {
                Decision::Copy => {
                    if found.caution == Some(Caution::Linked) || mention.usage == Usage::Written {
                        self.gathered.ignored.insert(found.file.clone());
                    }
                    files.insert(found.file);
                }
                Decision::Omit(reason) => {
                    // A provider takes a folder as it finds it, and does not notice a missing file.
                    let is_in_folder =
                        mention.usage == Usage::Folder && mention.path.glob.is_none() && found.file != target;
                    self.omit(mention, &found.file, reason, if is_in_folder { Harm::Silent } else { harm_of(mention) });
                }
                Decision::Skip => {}
            }
        }
        files
    }

    /// Whether a listing of the root's folder will find the new configuration file.
    fn lists_main_file(&self, mention: &Mention) -> bool {
        mention.usage == Usage::LookedFor
            && mention.certainty != Certainty::Possible
            && mention.path.glob.as_ref().is_some_and(|glob| fast_glob::glob_match(glob, self.options.main_file))
    }

    fn omit(&mut self, mention: &Mention, file: &str, reason: Reason, harm: Harm) {
        self.gathered.omitted.add(mention.span, reason, harm, path::relative(self.search.root, file));
    }

    /// Reports the entries of a folder when it is not known which of them are read.
    fn omit_contents(&mut self, mention: &Mention, folder: &str, reason: Reason) {
        if mention.usage == Usage::File {
            return;
        }
        for name in names_in(self.search.workspace, folder).iter().filter(|name| !is_usual_in_module(name)) {
            let entry = path::join(folder, name);
            if !self.module_folders.contains(&*entry) {
                self.omit(mention, &entry, reason, harm_of(mention));
            }
        }
    }

    /// This path cannot be redirected. Either a new path could change the plan, or it is not written in the root.
    fn report_outside(&mut self, mention: &Mention, target: &str) {
        let new_target = self.options.working_folder.and_then(|folder| path::resolve(folder, &mention.path.fixed));
        if new_target.as_deref() != Some(target) && mention.certainty != Certainty::Possible {
            let shown = mention.shown();
            let message = format!(
                "The file or folder {shown} lies outside the module's folder, and Terraform will run in another folder."
            );
            let remedy = "Make the path absolute, or move the files into the module.";
            self.diagnostics.push(self.options.deployment.risk(
                Code::PathOutsideModule,
                harm_of(mention),
                mention.span,
                message,
                remedy,
            ));
        }
    }

    /// A configuration file of the root is never copied, because Terraform would read it together with the new one.
    fn report_own_file(&mut self, mention: &Mention, name: &str) {
        let harm = match (mention.usage, mention.certainty) {
            (Usage::File, _) | (_, Certainty::Possible) => return,
            (Usage::LookedFor | Usage::Folder, _) => Harm::Silent,
            _ if mention.path.glob.is_some() => return,
            _ => Harm::Visible,
        };
        let message = if mention.path.glob.is_none() && path::file_name(&mention.path.fixed) == name {
            format!("{name} is part of this configuration, so it is not copied.")
        } else {
            "This path matches the configuration's own files, which will be different after the conversion.".to_owned()
        };
        let remedy = "Move the files that it should read into a folder of their own, and refer to that folder.";
        self.diagnostics.push(self.options.deployment.risk(
            Code::ConfigurationReadsItself,
            harm,
            mention.span,
            message,
            remedy,
        ));
    }

    fn report_missing(&mut self, mention @ Mention { path, usage, certainty, span, .. }: &Mention) {
        let shown = mention.shown();
        self.diagnostics.push(match usage {
            _ if *certainty == Certainty::Possible => return,
            _ if is_asset(shown) => {
                let remedy = "Synthesize again and convert the stack's whole folder, or put it where the path says.";
                Diagnostic::warning(Code::MissingAsset, *span, format!("The asset {shown} was not supplied."), remedy)
            }
            Usage::Read if path.glob.is_none() && *certainty == Certainty::Fixed => {
                let remedy = "Put it where the path says, starting from the stack's folder.";
                Diagnostic::warning(Code::MissingFile, *span, format!("The file {shown} was not supplied."), remedy)
            }
            Usage::LookedFor if path.glob.is_some() && self.options.may_lack_files => {
                let message =
                    format!("The folder {shown} was not supplied, and Terraform would plan without its files.");
                let remedy = "Give the module's whole folder.";
                self.options.deployment.risk(Code::MissingFolder, Harm::Silent, *span, message, remedy)
            }
            _ => return,
        });
    }
}

fn decide(mention: &Mention, root: &str, target: &str, Match { file, caution }: &Match) -> Decision {
    // The stack's own state goes where its backend says.
    if path::parts(&path::relative(root, file)).next().is_some_and(is_state_name) {
        return Decision::Skip;
    }
    let (is_exact, is_only_possible) = (mention.path.glob.is_none(), mention.certainty == Certainty::Possible);
    let is_named_in_full = is_exact && mention.certainty == Certainty::Fixed && file == target;
    let reason = match caution {
        _ if is_only_possible => Reason::OtherValue,
        _ if is_exact && mention.usage == Usage::Written => return Decision::Copy,
        None => return Decision::Copy,
        Some(_) if is_named_in_full && !is_state_name(path::file_name(file)) => return Decision::Copy,
        Some(Caution::Private) => Reason::Private,
        Some(Caution::Linked) => Reason::Linked,
        Some(Caution::Git) => Reason::Git,
    };
    if mention.usage == Usage::File && file != target { Decision::Skip } else { Decision::Omit(reason) }
}

/// What happens if a file that this path names is missing.
fn harm_of(mention: &Mention) -> Harm {
    if mention.usage == Usage::LookedFor { Harm::Silent } else { Harm::Visible }
}

/// Whether any module may have an entry with this name, without reading it.
fn is_usual_in_module(name: &str) -> bool {
    let name = name.to_lowercase();
    is_configuration_file(&name)
        || is_variable_file(&name)
        || is_state_name(&name)
        || is_tool_entry(&name)
        || name.starts_with('.') && !name.starts_with(".env")
        || ["readme", "changelog", "license", "makefile"].iter().any(|start| name.starts_with(start))
}
