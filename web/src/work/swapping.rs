//! A result becomes the source of a new workspace.

use twinform_core::api::files::is_variable_file;
use twinform_core::api::path;

use super::{Choices, Content, File, Origin, Privacy, Workspace};
use crate::protocol::{BlueChoice, Project, Proposal, Slot, is_reserved};

impl Workspace {
    /// Opens at the stack of this name, if each has its folder. `id` is this workspace's.
    pub(super) fn swapped(&self, id: &str, project: Project, stack: &str) -> Self {
        let private = Vec::from_iter(self.tree.own().filter(|(_, file)| file.privacy != Privacy::Open));
        let is_all_derived = private
            .iter()
            .any(|(place, file)| file.privacy == Privacy::Derived && self.is_source(place) && !is_variable_file(place));
        let file = |(place, bytes): (String, serde_bytes::ByteBuf)| {
            let content = Content::new(bytes.into_vec());
            let original = private.iter().find(|(_, file)| {
                file.text().map_or(file.content.as_ref() == Some(&content), |text| content.text() == Some(text))
            });
            let privacy = match original {
                Some((_, file)) => file.privacy,
                None if is_all_derived || project.private.contains(&place) => Privacy::Derived,
                None => Privacy::Open,
            };
            let file = File { privacy, is_needed: true, ..File::new(&place, content, Origin::Opened) }.at(&place);
            (place, file)
        };
        let chosen = project.stacks.iter().find(|(name, _)| name == stack).or(project.stacks.first());
        let folder = chosen.map_or("", |(_, folder)| folder);
        let mut swapped = Self::of_files(project.files.into_iter().map(file).collect(), folder);

        let is_derived = |(place, file): (&String, &File)| file.privacy == Privacy::Derived || is_variable_file(place);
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
        let proposal = original.choices.proposal.clone();
        // The result has none of the original's files.
        if let Some(BlueChoice::Path(blue)) = &proposal.blue
            && !is_reserved(blue)
        {
            original.choices.proposal.blue = None;
            let (_, top) = original.copy_as_blue(blue);
            let Proposal { blue, copies, .. } = original.choices.proposal;
            let in_copy = |file: &String| if file.is_empty() { String::new() } else { path::join(&top, file) };
            let blue_variable_file = proposal.blue_variable_file.as_ref().map(in_copy);
            original.choices.proposal = Proposal { blue, copies, blue_variable_file, ..proposal };
        }
        let moved =
            |place: &str| Slot::moved(place, &original.folder, &self.folder).unwrap_or_else(|| place.to_owned());
        for (place, file) in original.tree.iter().filter(|(place, _)| is_reserved(place)) {
            self.tree.set(&moved(place), Some(file.clone().renewed()));
        }
        // A file that has not come along keeps its path, and so is asked for.
        let variable_file = original.choices.variable_file.as_ref().map(|old| {
            let name = path::relative(&original.folder, old);
            let mut places = self.tree.own().map(|(place, _)| place);
            places.find(|place| **place == name || place.ends_with(&format!("/{name}"))).unwrap_or(old).clone()
        });
        let Choices { workspace, mut proposal, timeline, .. } = original.choices.clone();
        proposal.paths_mut().for_each(|place| *place = moved(place));
        self.choices = Choices { workspace, proposal, timeline, variable_file, ..Choices::default() };
    }
}
