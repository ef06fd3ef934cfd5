//! Points, sizes and the direction of a picture.

use serde::{Deserialize, Serialize};

use crate::source::OptionValue;

/// Every node is as wide as every other, so that typing a name moves nothing.
pub const WIDTH: f32 = 212.0;
pub const HEIGHT: f32 = 42.0;
pub const VALUE_HEIGHT: f32 = 26.0;
pub const HEADER: f32 = 32.0;
pub const PADDING: f32 = 18.0;

/// The direction in which the order of an apply runs.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename_all = "lowercase"))]
pub enum Flow {
    #[default]
    Right,
    Down,
}

#[derive(Debug, Default, Clone, Copy, PartialEq)]
pub struct Point {
    pub x: f32,
    pub y: f32,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Rectangle {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

impl Flow {
    /// Converts a point from the layout's axes to the picture's, or back.
    pub(in crate::graph::picture) fn mirror(self, point: Point) -> Point {
        if self == Self::Down { Point { x: point.y, y: point.x } } else { point }
    }

    /// The smallest gap between two columns.
    pub(super) fn gap(self) -> f32 {
        if self == Self::Down { 34.0 } else { 56.0 }
    }
}

impl OptionValue for Flow {
    const ALL: &[Self] = &[Self::Right, Self::Down];

    fn name(self) -> &'static str {
        match self {
            Self::Right => "right",
            Self::Down => "down",
        }
    }
}
