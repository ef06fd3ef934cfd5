//! One resource as blue and green have it, and its verdict.

use crate::migrate::comparison::Difference;
use crate::migrate::plan::Verdict;

pub struct Pair {
    pub members: Members,
    /// For an instance that only green declares: the instance of blue that already provides the same thing, under an
    /// older type or in one of its arguments.
    pub predecessor: Option<usize>,
    /// One of green's `moved` blocks leads from blue's address to green's.
    pub has_moved_block: bool,
    pub differences: Vec<Difference>,
    pub verdict: Verdict,
    pub reason: String,
    /// The user chose the verdict.
    pub is_chosen: bool,
}

/// The positions of the instances in their inventories.
#[derive(Clone, Copy)]
pub enum Members {
    Both { blue: usize, green: usize },
    Blue(usize),
    Green(usize),
}

impl Pair {
    pub(super) fn new(members: Members) -> Self {
        Self {
            members,
            predecessor: None,
            has_moved_block: false,
            differences: Vec::new(),
            verdict: Verdict::Unknown,
            reason: String::new(),
            is_chosen: false,
        }
    }

    pub fn blue(&self) -> Option<usize> {
        match self.members {
            Members::Both { blue, .. } | Members::Blue(blue) => Some(blue),
            Members::Green(_) => None,
        }
    }

    pub fn green(&self) -> Option<usize> {
        match self.members {
            Members::Both { green, .. } | Members::Green(green) => Some(green),
            Members::Blue(_) => None,
        }
    }

    /// Whether green is known to change what the resource does.
    pub fn is_changed(&self) -> bool {
        self.differences.iter().any(Difference::is_material)
    }

    pub fn set_verdict(&mut self, verdict: Verdict, reason: impl Into<String>) {
        (self.verdict, self.reason) = (verdict, reason.into());
    }

    /// Whether the pair has this verdict by default. A later rule may still change such a verdict.
    pub fn has_default(&self, verdict: Verdict) -> bool {
        self.verdict == verdict && !self.is_chosen
    }
}
