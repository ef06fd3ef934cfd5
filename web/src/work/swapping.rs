//! A result becomes the source of a new workspace.

use twinform_core::is_variable_file;

use super::{Content, File, Origin, Privacy, Workspace};
use crate::protocol::{Project, Slot, is_reserved};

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

        for (place, file) in self.tree.iter().filter(|(place, _)| is_reserved(place)) {
            let place = Slot::moved(place, &self.folder, folder).unwrap_or_else(|| place.clone());
            swapped.tree.set(&place, Some(file.clone().renewed()));
        }
        (swapped.view, swapped.settings) = (self.form(), self.settings.for_other_files());
        swapped.choices.proposal = self.choices.proposal.clone();
        swapped.choices.workspace = self.choices.workspace.clone();
        swapped.swapped_from = self.swapped_from.iter().cloned().chain([(id.to_owned(), self.form())]).collect();
        swapped
    }
}
