//! The table of all blocks in a file of `assets/schemas/`. Each distinct block, name and shape is stored once.

use std::ops::Range;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::config::ProviderSource;

/// The fields of all blocks, one after another. A block refers only to those before it, and the first has no fields.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Columns {
    /// One name on each line, in the order of their first use.
    pub distinct_names: String,
    /// A shape is an encoded field without its name.
    pub distinct_shapes: Vec<Vec<u8>>,
    /// The number of each block's fields.
    pub widths: Vec<usize>,
    /// For each field: 0 if this is the first use of its name, and otherwise the line of the name, counted from 1.
    pub names: Vec<usize>,
    /// For each field: the position of its shape.
    pub shapes: Vec<usize>,
    /// For each field: how many blocks back its own fields are. It is 0 if the field has none.
    pub distances: Vec<usize>,
}

/// [`Columns`] that can be read at any block. Every position in them has been checked.
#[derive(Debug)]
pub struct Table<Shape> {
    source: ProviderSource,
    /// The first use of a name is numbered here as the later ones are.
    columns: Columns,
    names: Vec<Range<usize>>,
    shapes: Vec<Shape>,
    blocks: Vec<Range<usize>>,
}

/// One block of a table.
#[derive(Debug, Clone)]
pub struct StoredBlock<Shape> {
    table: Arc<Table<Shape>>,
    position: usize,
}

/// One field of a block.
pub struct Row<'a, Shape> {
    pub name: &'a str,
    pub shape: &'a Shape,
    pub inner: Option<StoredBlock<Shape>>,
}

impl<Shape: DeserializeOwned> Table<Shape> {
    /// The result is `None` if the columns do not fit together. Otherwise a block would later seem to lack fields.
    pub fn new(source: ProviderSource, mut columns: Columns) -> Option<Arc<Self>> {
        columns.names.iter_mut().filter(|name| **name == 0).zip(1..).for_each(|(name, line)| *name = line);
        let names = ranges(columns.distinct_names.split_inclusive('\n').map(str::len));
        let blocks = ranges(columns.widths.iter().copied());
        let encoded_shapes = std::mem::take(&mut columns.distinct_shapes);
        let shapes: Vec<Shape> =
            encoded_shapes.iter().map(|bytes| postcard::from_bytes(bytes).ok()).collect::<Option<_>>()?;

        let refers_back = |(position, rows): (usize, &Range<usize>)| {
            columns.distances.get(rows.clone()).is_some_and(|all| all.iter().all(|distance| *distance <= position))
        };
        let is_sound = [&columns.names, &columns.shapes].iter().all(|column| column.len() == columns.distances.len())
            && columns.names.iter().all(|line| *line <= names.len())
            && columns.shapes.iter().all(|shape| *shape < shapes.len())
            && blocks.iter().enumerate().all(refers_back);
        is_sound.then(|| Arc::new(Self { source, columns, names, shapes, blocks }))
    }
}

impl<Shape> StoredBlock<Shape> {
    pub fn new(table: &Arc<Table<Shape>>, position: usize) -> Option<Self> {
        (position < table.blocks.len()).then(|| Self { table: Arc::clone(table), position })
    }

    pub fn source(&self) -> &ProviderSource {
        &self.table.source
    }

    /// No row is left out, because [`Table::new`] has checked every position that this follows.
    pub fn rows(&self) -> impl Iterator<Item = Row<'_, Shape>> {
        self.table.blocks.get(self.position).cloned().into_iter().flatten().filter_map(|row| self.row(row))
    }

    fn row(&self, row: usize) -> Option<Row<'_, Shape>> {
        let Table { columns, names, shapes, .. } = &*self.table;
        let line = columns.distinct_names.get(names.get(columns.names.get(row)?.checked_sub(1)?)?.clone())?;
        let inner = match *columns.distances.get(row)? {
            0 => None,
            distance => Some(Self::new(&self.table, self.position.checked_sub(distance)?)?),
        };
        Some(Row { name: line.trim_end_matches('\n'), shape: shapes.get(*columns.shapes.get(row)?)?, inner })
    }
}

/// The ranges of consecutive parts with these lengths.
fn ranges(lengths: impl Iterator<Item = usize>) -> Vec<Range<usize>> {
    lengths.scan(0_usize, |end, length| Some(std::mem::replace(end, end.checked_add(length)?)..*end)).collect()
}
