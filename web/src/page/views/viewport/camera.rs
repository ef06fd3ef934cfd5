//! Which part of the picture is in the window. It moves by a transform alone, so that nothing is drawn again.

use std::collections::BTreeMap;

use twinform_core::api::picture::Rectangle;
use web_sys::HtmlElement;
use yew::NodeRef;

const SCALES: (f64, f64) = (0.01, 3.0);
/// Names are hard to read below this scale.
const READABLE: f64 = 0.7;
/// The whole picture is shown at first only if its scale is then at least this.
const LEGIBLE: f64 = 0.55;
/// A press that moves fewer pixels than this is a click.
const SLIP: f64 = 4.0;
const MARGIN: f64 = 24.0;

type Point = (f64, f64);

pub struct Camera {
    pub window: NodeRef,
    pub stage: NodeRef,
    offset: Point,
    scale: f64,
    /// Where each finger, or the mouse, is while it is down.
    pointers: BTreeMap<i32, Point>,
    travel: f64,
    /// Until the user moves the camera, it follows the size of the picture.
    is_fitted: bool,
    /// The area to show first if the whole picture is too small to read. `None` once the user has moved the camera or
    /// pressed Fit.
    start: Option<Rectangle>,
    /// The window's width when the picture was last fitted.
    width: f64,
}

impl Default for Camera {
    fn default() -> Self {
        let (window, stage, pointers) = Default::default();
        Self {
            window,
            stage,
            offset: (0.0, 0.0),
            scale: 1.0,
            pointers,
            travel: 0.0,
            is_fitted: true,
            start: None,
            width: 0.0,
        }
    }
}

impl Camera {
    /// Shows the whole picture, or if that cannot be read, the part around `start`.
    pub fn open(&mut self, start: Option<Rectangle>) {
        self.fit();
        if let Some(area) = start.filter(|_| self.scale < LEGIBLE) {
            let ((width, height), (inner_width, inner_height)) = (size(&self.window), size(&self.stage));
            let offset = |middle: f32, length: f64, inner: f64| {
                let room = length - inner * READABLE;
                if room > 0.0 { room / 2.0 } else { (length / 2.0 - f64::from(middle) * READABLE).max(room).min(0.0) }
            };
            self.scale = READABLE;
            self.move_to((
                offset(area.x + area.width / 2.0, width, inner_width),
                offset(area.y + area.height / 2.0, height, inner_height),
            ));
        }
        self.start = start;
    }

    /// A panel that opens below the picture moves it no more than it must.
    pub fn follow_window(&mut self) {
        if size(&self.window).0 == self.width {
            self.keep_up();
        } else if self.is_fitted || self.start.is_some() {
            self.open(self.start);
        }
    }

    pub fn fit(&mut self) {
        let ((width, height), (inner_width, inner_height)) = (size(&self.window), size(&self.stage));
        self.scale = (width / inner_width.max(1.0)).min(height / inner_height.max(1.0)).clamp(SCALES.0, 1.0);
        self.move_to(((width - inner_width * self.scale) / 2.0, (height - inner_height * self.scale) / 2.0));
        (self.is_fitted, self.width) = (true, width);
    }

    /// Moves and shrinks a fitted picture that has grown, by no more than it takes to show all of it.
    pub fn keep_up(&mut self) {
        if self.is_fitted {
            let ((width, height), (inner_width, inner_height)) = (size(&self.window), size(&self.stage));
            self.scale = self.scale.min(width / inner_width.max(1.0)).min(height / inner_height.max(1.0)).max(SCALES.0);
            let room = (width - inner_width * self.scale, height - inner_height * self.scale);
            let start = self.start;
            self.move_to((self.offset.0.min(room.0), self.offset.1.min(room.1)));
            (self.is_fitted, self.start) = (true, start);
            if start.is_some() && self.scale < LEGIBLE {
                self.open(start);
            }
        }
    }

    /// Zooms around a point of the screen, or else around the middle.
    pub fn zoom(&mut self, factor: f64, about: Option<Point>) {
        let Some(window) = self.window.cast::<HtmlElement>().map(|window| window.get_bounding_client_rect()) else {
            return;
        };
        let (x, y) =
            about.map_or((window.width() / 2.0, window.height() / 2.0), |(x, y)| (x - window.x(), y - window.y()));
        let factor = (self.scale * factor).clamp(SCALES.0, SCALES.1) / self.scale;
        self.scale *= factor;
        self.move_to((x - (x - self.offset.0) * factor, y - (y - self.offset.1) * factor));
    }

    pub fn pan(&mut self, (x, y): Point) {
        self.move_to((self.offset.0 + x, self.offset.1 + y));
    }

    /// Moves only if the start of the area is not visible, or is too small to read.
    pub fn reveal(&mut self, area: Rectangle) {
        self.start = None;
        let (width, height) = size(&self.window);
        let (x, y) = (f64::from(area.x + area.width.min(200.0) / 2.0), f64::from(area.y + area.height.min(40.0) / 2.0));
        let is_within = |at: f64, length: f64| (MARGIN..length - MARGIN).contains(&at);
        let is_seen =
            is_within(self.offset.0 + x * self.scale, width) && is_within(self.offset.1 + y * self.scale, height);
        if !is_seen || self.scale < READABLE / 2.0 {
            self.scale = self.scale.max(READABLE);
            self.move_to((width / 2.0 - x * self.scale, height / 2.0 - y * self.scale));
        }
    }

    pub fn press(&mut self, pointer: i32, at: Point) {
        self.travel = 0.0;
        self.pointers.insert(pointer, at);
    }

    /// One pointer pans, and two zoom as well. Says whether the press has become a drag.
    pub fn drag(&mut self, pointer: i32, to: Point) -> bool {
        let Some(from) = self.pointers.get_mut(&pointer).map(|at| std::mem::replace(at, to)) else { return false };
        let distance = |one: Point, other: Point| (one.0 - other.0).hypot(one.1 - other.1);
        self.travel += distance(from, to);
        match self.pointers.iter().find(|(other, _)| **other != pointer).map(|(_, at)| *at) {
            Some(other) => self.zoom(distance(to, other) / distance(from, other).max(1.0), Some(other)),
            None if self.has_dragged() => self.pan((to.0 - from.0, to.1 - from.1)),
            None => {}
        }
        self.has_dragged()
    }

    pub fn release(&mut self, pointer: i32) {
        self.pointers.remove(&pointer);
    }

    pub fn has_dragged(&self) -> bool {
        self.travel > SLIP
    }

    fn move_to(&mut self, (x, y): Point) {
        (self.offset, self.is_fitted, self.start) = ((x, y), false, None);
        let transform = format!("translate({}px, {}px) scale({})", x.round(), y.round(), self.scale);
        self.stage.cast::<HtmlElement>().map(|stage| stage.style().set_property("transform", &transform));
    }
}

fn size(node: &NodeRef) -> Point {
    node.cast::<HtmlElement>()
        .map_or((0.0, 0.0), |element| (element.offset_width().into(), element.offset_height().into()))
}
