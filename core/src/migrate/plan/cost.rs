//! What blue and green cost, alone and together.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::source::counted;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Cost {
    pub currency: String,
    pub sources: Vec<String>,
    /// The monthly cost of blue's resources that have a price.
    pub blue: f64,
    /// The same for green. It is `None` if it is below blue's cost, and a missing price may be the only reason.
    pub green: Option<f64>,
    pub days: u32,
    /// What green's own resources add to blue's bill during `days`.
    pub overlap: f64,
    /// Resources that cost nothing have no line.
    pub lines: Vec<CostLine>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CostLine {
    pub address: String,
    pub is_blue: bool,
    /// `None` if the resource has no price.
    pub monthly: Option<f64>,
}

impl Cost {
    /// The title and the formatted amount of each total.
    pub fn totals(&self) -> [(String, String); 3] {
        let bound = if self.unpriced().is_empty() { "" } else { "at least " };
        let formatted = |amount: Option<f64>| match amount {
            Some(amount) => format!("{bound}{amount:.2}"),
            None => "not known".to_owned(),
        };
        let overlap = format!("Extra while both run, for {}", counted(self.days as usize, "day"));
        [
            ("Blue, per month".to_owned(), formatted(Some(self.blue))),
            ("Green, per month".to_owned(), formatted(self.green)),
            (overlap, formatted(self.green.map(|_| self.overlap))),
        ]
    }

    pub fn unpriced(&self) -> BTreeSet<&str> {
        self.lines.iter().filter(|line| line.monthly.is_none()).map(|line| line.address.as_str()).collect()
    }
}
