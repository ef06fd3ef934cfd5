//! A result becomes the source of a new workspace.

use twinform_core::api::files::is_variable_file;
use twinform_core::api::path;

use super::{Choices, Content, File, Origin, Privacy, Workspace};
use crate::protocol::{BlueChoice, MigrationOptions, Project, Slot, is_reserved};

impl Workspace {
    /// Makes a workspace from the project. If each stack has a folder, it opens the one of `stack`. `id` is the ID of
    /// `self`.
    pub(super) fn swapped(&self, id: &str, project: Project, stack: &str) -> Self {
        let private = Vec::from_iter(self.tree.own().filter(|(_, file)| file.privacy != Privacy::Public));
        let is_all_derived = private
            .iter()
            .any(|(path, file)| file.privacy == Privacy::Derived && self.is_source(path) && !is_variable_file(path));
        let file = |(path, bytes): (String, serde_bytes::ByteBuf)| {
            let content = Content::new(bytes.into_vec());
            let original = private.iter().find(|(_, file)| {
                file.text().map_or(file.content.as_ref() == Some(&content), |text| content.text() == Some(text))
            });
            let privacy = match original {
                Some((_, file)) => file.privacy,
                None if is_all_derived || project.private.contains(&path) => Privacy::Derived,
                None => Privacy::Public,
            };
            let file = File { privacy, is_needed: true, ..File::new(&path, content, Origin::Opened) }.classified(&path);
            (path, file)
        };
        let chosen = project.stacks.iter().find(|(name, _)| name == stack).or(project.stacks.first());
        let folder = chosen.map_or("", |(_, folder)| folder);
        let mut swapped = Self::of_files(project.files.into_iter().map(file).collect(), folder);

        let is_derived = |(path, file): (&String, &File)| file.privacy == Privacy::Derived || is_variable_file(path);
        swapped.has_private_paths = self.has_private_paths || swapped.sources().all(is_derived);
        swapped.take_migration(self, project.found_blue.as_ref());
        (swapped.view, swapped.settings) = (self.form(), self.settings.for_other_files());
        swapped.swapped_from = self.swapped_from.iter().cloned().chain([(id.to_owned(), self.form())]).collect();
        swapped
    }

    /// Takes over blue, the attachments and the choices of a migration from the workspace that it was made from.
    fn take_migration(&mut self, original: &Self, found_blue: Option<&BlueChoice>) {
        let mut original = original.clone();
        original.pin_blue(found_blue);
        let options = original.choices.migration.clone();
        // The new workspace has none of the original's files, so blue must be copied.
        if let Some(BlueChoice::Path(blue)) = &options.blue
            && !is_reserved(blue)
        {
            original.choices.migration.blue = None;
            let (_, top) = original.copy_as_blue(blue);
            let MigrationOptions { blue, copies, .. } = original.choices.migration;
            let in_copy = |file: &String| if file.is_empty() { String::new() } else { path::join(&top, file) };
            let blue_variable_file = options.blue_variable_file.as_ref().map(in_copy);
            original.choices.migration = MigrationOptions { blue, copies, blue_variable_file, ..options };
        }
        let moved = |path: &str| Slot::moved(path, &original.folder, &self.folder).unwrap_or_else(|| path.to_owned());
        for (path, file) in original.tree.iter().filter(|(path, _)| is_reserved(path)) {
            self.tree.set(&moved(path), Some(file.clone().with_new_id()));
        }
        // If the variable file is not in the project, it keeps its old path, and the page asks for it.
        let variable_file = original.choices.variable_file.as_ref().map(|old| {
            let name = path::relative(&original.folder, old);
            let mut paths = self.tree.own().map(|(path, _)| path);
            paths.find(|path| **path == name || path.ends_with(&format!("/{name}"))).unwrap_or(old).clone()
        });
        let Choices { workspace, migration: mut options, timeline, .. } = original.choices.clone();
        options.paths_mut().for_each(|path| *path = moved(path));
        self.choices = Choices { workspace, migration: options, timeline, variable_file, ..Choices::default() };
    }
}
