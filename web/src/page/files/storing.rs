//! A source as it is saved or shared, and back. Environment values stay behind, since they are often secrets.

use twinform_core::graph::is_record;
use twinform_core::source::decode;

use super::{File, Files};
use crate::page::keeping::{Content, Source};

impl Files {
    pub fn stored(&self) -> Source {
        let bytes = |file: &File| file.original.clone().unwrap_or_else(|| file.text.as_bytes().into());
        let mut tabs: Vec<_> = self.iter().map(|file| (file.name.to_string(), Content(bytes(file)))).collect();
        let mut others: Vec<_> = self.others.iter().map(|(file, it)| (file.clone(), Content(it.clone()))).collect();
        let is_private = |(name, content): &mut (String, Content)| is_record(name, &content.0) && !is_ours(&content.0);
        let left_out = tabs.extract_if(.., is_private).chain(others.extract_if(.., is_private));
        let left_out = left_out.map(|(name, _)| name).collect();
        let active = self.active().map(|file| file.name.to_string()).unwrap_or_default();
        let visited = self.iter().filter(|file| file.is_visited).map(|file| file.name.to_string()).collect();
        Source { folder: self.folder.to_string(), tabs, active, visited, others, left_out }
    }

    pub fn restored(&self, source: &Source) -> Self {
        let mut files = Self { folder: source.folder.as_str().into(), ..self.blank() };
        source.others.iter().for_each(|(file, content)| files.others.insert(file.clone(), content.0.clone()));
        for (name, Content(bytes)) in &source.tabs {
            let file = files.new_file(name, &decode(bytes).unwrap_or_default());
            let original = (file.text.as_bytes() != &**bytes).then(|| bytes.clone());
            files.insert(vec![File { original, is_visited: source.visited.contains(name), ..file }]);
        }
        if files.open.is_empty() {
            files.insert_new(vec![(files.unused_name(), String::new())]);
        }
        files.active = files.named(&source.active).map_or(files.active, |file| file.id);
        files
    }
}

fn is_ours(bytes: &[u8]) -> bool {
    crate::page::examples::ALL.iter().flat_map(|example| example.files).any(|(_, text)| text.as_bytes() == bytes)
}
