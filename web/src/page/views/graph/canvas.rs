//! The graph's picture, and what clicks and keys choose in it.

use std::rc::Rc;

use twinform_core::api::picture::{Flow, Item, Rectangle};
use web_sys::Element;
use yew::prelude::*;

use super::props::Props;
use crate::page::message::Message;
use crate::page::views::icon::Icon;
use crate::page::views::viewport::{Marks, Viewport, direction};

#[derive(Clone)]
pub struct Canvas {
    pub graph: Props,
    pub on_select: Callback<Option<String>>,
}

impl Canvas {
    pub fn view(&self, marks: Option<Marks>) -> Html {
        let (graph, drawing) = (&self.graph, self.graph.report.drawing.as_ref());
        let (clicked, keyed) = (self.clone(), self.clone());
        let turned = if drawing.is_some_and(|drawing| drawing.flow == Flow::Down) { Flow::Right } else { Flow::Down };
        let buttons = html! {
            <>
                {Icon::Turn.button("Turn".to_owned(), graph.query_setter(move |query, _| query.view.flow = Some(turned)))}
                {Icon::Tidy.button("Lay out afresh".to_owned(), graph.query_setter(|query, _| query.arrangement += 1))}
            </>
        };
        html! {
            <Viewport
                label="Dependency graph. The arrow keys choose a node, and the legend lists the other keys."
                svg={drawing.map(|drawing| drawing.svg.clone()).unwrap_or_default()}
                layout={drawing.map_or(0, |drawing| drawing.layout)}
                marks={Rc::new(marks)}
                start={drawing.and_then(|drawing| drawing.items.get(drawing.start)).map(|item| item.area)}
                revealed={self.revealed().map(|item| (item.address.clone(), item.area))}
                on_click={move |event| clicked.click(&event)}
                on_key={move |event: KeyboardEvent| _ = keyed.key(&event).map(|()| event.prevent_default())}
                {buttons}
            >
                <p class="visually-hidden" aria-live="polite">{self.selected().map(|item| item.address.clone())}</p>
                if drawing.is_some_and(|drawing| drawing.items.is_empty()) {
                    <p class="placeholder">{"There is nothing to draw. Resources and modules appear here as you type."}</p>
                }
                <div class="canvas-notes">
                    if let Some(mismatch) = &graph.report.mismatch {
                        <p class="mismatch">{mismatch}</p>
                    }
                    if let Some(focus) = graph.query.view.focus.as_ref().filter(|_| drawing.is_some_and(|drawing| drawing.has_focus)) {
                        <p>
                            {format!("Focus on {focus}")}
                            {Icon::Close.button("Show everything".to_owned(), graph.focus_setter().reform(|_| None))}
                        </p>
                    }
                </div>
            </Viewport>
        }
    }

    fn items(&self) -> &[Item] {
        self.graph.report.drawing.as_ref().map_or(&[], |drawing| &drawing.items)
    }

    fn selected(&self) -> Option<&Item> {
        self.items().get(self.graph.report.selected.as_ref()?.item?)
    }

    /// The selected item, unless a search has found only others.
    fn revealed(&self) -> Option<&Item> {
        let (found, selected) =
            (&self.graph.report.found, self.graph.report.selected.as_ref().and_then(|selected| selected.item));
        self.items().get(selected.filter(|item| found.contains(item)).or(found.first().copied()).or(selected)?)
    }

    fn click(&self, event: &MouseEvent) {
        let around = |selector: &str| event.target_dyn_into::<Element>()?.closest(selector).ok()?;
        let item = around("[data-item]")
            .and_then(|element| self.items().get(element.get_attribute("data-item")?.parse::<usize>().ok()?));
        match item {
            Some(item) if around(".fold").is_some() => self.graph.fold(item),
            // The first click has opened the panel, which may have moved the node away from the pointer.
            _ if event.detail() == 2 && self.graph.query.selected.is_some() => {
                self.graph.focus_setter().emit(self.graph.query.selected.clone())
            }
            item => self.on_select.emit(item.map(|item| item.address.clone())),
        }
    }

    /// `None` if the key means nothing here.
    fn key(&self, event: &KeyboardEvent) -> Option<()> {
        let (key, address) = (event.key(), || self.selected().map(|item| item.address.clone()));
        match (key.as_str(), direction(&key).filter(|_| !event.shift_key())) {
            (_, Some(direction)) => {
                self.on_select.emit(self.neighbour(direction).map(|item| item.address.clone()).or_else(address))
            }
            ("f" | "F", _) => self.graph.focus_setter().emit(address()),
            (" ", _) => self.graph.fold(self.selected().filter(|item| item.is_folded.is_some())?),
            ("Enter", _) => {
                let location = self.graph.report.selected.as_ref()?.inspection.location.clone()?;
                self.graph.on_message.emit(Message::Reveal(location, true));
            }
            ("Escape", _) => self.on_select.emit(None),
            ("/", _) => super::toolbar::focus_search()?,
            _ => return None,
        }
        Some(())
    }

    /// The nearest item in a direction. An item straight ahead wins over a nearer one to the side. Without a selection,
    /// it is the leftmost item.
    fn neighbour(&self, (x, y): (f64, f64)) -> Option<&Item> {
        let corner = |Rectangle { x, y, .. }: Rectangle| (f64::from(x), f64::from(y));
        let start = self.selected().map(|item| corner(item.area));
        let costs = self.items().iter().filter_map(|item| {
            let to = corner(item.area);
            let Some(from) = start else { return Some((to.0 * 1e4 + to.1, item)) };
            let (ahead, aside) =
                ((to.0 - from.0) * x + (to.1 - from.1) * y, ((to.0 - from.0) * y - (to.1 - from.1) * x).abs());
            (ahead > 0.0).then_some((ahead + aside * if x == 0.0 { 4.0 } else { 0.5 }, item))
        });
        costs.min_by(|left, right| left.0.total_cmp(&right.0)).map(|(_, item)| item)
    }
}
