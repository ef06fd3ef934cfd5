//! The graph's picture, and what clicks and keys choose in it.

use std::rc::Rc;

use twinform_core::api::picture::{Flow, Item, Rectangle};
use web_sys::Element;
use yew::prelude::*;

use super::Props as GraphProps;
use crate::page::views::icon::Icon;
use crate::page::views::viewport::{Marks, Viewport, direction};

#[derive(Properties, PartialEq, Clone)]
pub struct Props {
    pub graph: GraphProps,
    pub marks: Rc<Option<Marks>>,
    pub on_select: Callback<Option<String>>,
}

#[component]
pub fn Canvas(props: &Props) -> Html {
    let (graph, drawing) = (&props.graph, props.graph.survey.drawing.as_ref());
    let (clicked, keyed) = (props.clone(), props.clone());
    let turned = if drawing.is_some_and(|it| it.flow == Flow::Down) { Flow::Right } else { Flow::Down };
    let buttons = html! {
        <>
            {Icon::Turn.button("Turn".to_owned(), graph.asker(move |query, _| query.view.flow = Some(turned)))}
            {Icon::Tidy.button("Lay out afresh".to_owned(), graph.asker(|query, _| query.arrangement += 1))}
        </>
    };
    html! {
        <Viewport
            label="Dependency graph. The arrow keys choose a node, and the legend lists the other keys."
            svg={drawing.map(|it| it.svg.clone()).unwrap_or_default()}
            layout={drawing.map_or(0, |it| it.layout)}
            marks={props.marks.clone()}
            start={drawing.and_then(|it| it.items.get(it.start)).map(|item| item.area)}
            revealed={props.revealed().map(|item| (item.address.clone(), item.area))}
            on_click={move |event| clicked.click(&event)}
            on_key={move |event: KeyboardEvent| _ = keyed.key(&event).map(|()| event.prevent_default())}
            {buttons}
        >
            <p class="visually-hidden" aria-live="polite">{props.selected().map(|item| item.address.clone())}</p>
            if drawing.is_some_and(|drawing| drawing.items.is_empty()) {
                <p class="placeholder">{"There is nothing to draw. Resources and modules appear here as you type."}</p>
            }
            <div class="canvas-notes">
                if let Some(mismatch) = &graph.survey.mismatch {
                    <p class="mismatch">{mismatch}</p>
                }
                if let Some(focus) = graph.query.view.focus.as_ref().filter(|_| drawing.is_some_and(|it| it.has_focus)) {
                    <p>
                        {format!("Focus on {focus}")}
                        {Icon::Close.button("Show everything".to_owned(), graph.focuser().reform(|_| None))}
                    </p>
                }
            </div>
        </Viewport>
    }
}

impl Props {
    fn items(&self) -> &[Item] {
        self.graph.survey.drawing.as_ref().map_or(&[], |drawing| &drawing.items)
    }

    fn selected(&self) -> Option<&Item> {
        self.items().get(self.graph.survey.selected.as_ref()?.item?)
    }

    /// The selected item, unless a search has found only others.
    fn revealed(&self) -> Option<&Item> {
        let (found, selected) = (&self.graph.survey.found, self.graph.survey.selected.as_ref().and_then(|it| it.item));
        self.items().get(selected.filter(|item| found.contains(item)).or(found.first().copied()).or(selected)?)
    }

    fn click(&self, event: &MouseEvent) {
        let around = |selector: &str| event.target_dyn_into::<Element>()?.closest(selector).ok()?;
        let item = around("[data-item]")
            .and_then(|it| self.items().get(it.get_attribute("data-item")?.parse::<usize>().ok()?));
        match item {
            Some(item) if around(".fold").is_some() => self.graph.fold(item),
            // The first click has opened the panel, which may have moved the node away from the pointer.
            _ if event.detail() == 2 && self.graph.query.selected.is_some() => {
                self.graph.focuser().emit(self.graph.query.selected.clone())
            }
            item => self.on_select.emit(item.map(|item| item.address.clone())),
        }
    }

    /// `None` if the key means nothing here.
    fn key(&self, event: &KeyboardEvent) -> Option<()> {
        let (key, address) = (event.key(), || self.selected().map(|item| item.address.clone()));
        match (key.as_str(), direction(&key).filter(|_| !event.shift_key())) {
            (_, Some(direction)) => {
                self.on_select.emit(self.neighbour(direction).map(|it| it.address.clone()).or_else(address))
            }
            ("f" | "F", _) => self.graph.focuser().emit(address()),
            (" ", _) => self.graph.fold(self.selected().filter(|item| item.is_folded.is_some())?),
            ("Enter", _) => {
                self.graph.on_reveal.emit((self.graph.survey.selected.as_ref()?.inspection.location.clone()?, true))
            }
            ("Escape", _) => self.on_select.emit(None),
            ("/", _) => super::toolbar::focus_search()?,
            _ => return None,
        }
        Some(())
    }

    /// The nearest item in a direction, and one straight ahead before a nearer one to the side. At first, the leftmost.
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
