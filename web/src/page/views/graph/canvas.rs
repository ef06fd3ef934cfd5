//! The picture, and what pointers and keys do to it. The core writes its SVG, and escapes every name in it.

use std::cell::RefCell;
use std::rc::Rc;

use gloo::events::{EventListener, EventListenerOptions};
use twinform_core::graph::{Flow, Item, Rectangle};
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{Element, ResizeObserver, WheelEvent};
use yew::prelude::*;

use super::camera::Camera;
use super::{Marks, Props as GraphProps};
use crate::page::views::icon::Icon;

const ZOOM_STEP: f64 = 1.3;
const PAN_STEP: f64 = 80.0;

#[derive(Properties, PartialEq, Clone)]
pub struct Props {
    pub graph: GraphProps,
    pub marks: Rc<Option<Marks>>,
    pub on_select: Callback<Option<String>>,
}

type Shared = Rc<RefCell<Camera>>;

#[component]
pub fn Canvas(props: &Props) -> Html {
    let (survey, camera) = (&props.graph.survey, use_mut_ref(Camera::default));
    let (window, stage) = (camera.borrow().window.clone(), camera.borrow().stage.clone());
    let shown_layout = use_mut_ref(|| None);
    use_effect_with((), {
        let camera = camera.clone();
        move |()| watch(&camera)
    });
    use_effect_with(survey.drawing.clone(), {
        let (camera, stage) = (camera.clone(), stage.clone());
        move |drawing| {
            stage.cast::<Element>().inspect(|stage| stage.set_inner_html(drawing.as_ref().map_or("", |it| &it.svg)));
            let (layout, mut camera) = (drawing.as_ref().map(|drawing| drawing.layout), camera.borrow_mut());
            if shown_layout.replace(layout) == layout { camera.keep_up() } else { camera.fit() }
        }
    });
    use_effect_with((survey.drawing.clone(), props.marks.clone()), {
        let stage = stage.clone();
        move |(_, marks)| _ = stage.cast::<Element>().map(|stage| mark(&stage, marks.as_ref().as_ref()))
    });
    use_effect_with(props.selected().map(|item| item.address.clone()), {
        let (camera, area) = (camera.clone(), props.selected().map(|item| item.area));
        move |_| area.into_iter().for_each(|area| camera.borrow_mut().reveal(area))
    });

    let with = |action: fn(&mut Camera)| {
        let camera = camera.clone();
        Callback::from(move |_| action(&mut camera.borrow_mut()))
    };
    let pointer = |action: fn(&mut Camera, &PointerEvent, (f64, f64))| {
        let camera = camera.clone();
        Callback::from(move |it: PointerEvent| {
            action(&mut camera.borrow_mut(), &it, (it.client_x().into(), it.client_y().into()))
        })
    };
    let release = pointer(|camera, event, _| camera.release(event.pointer_id()));
    let (clicked, keyed) = ((props.clone(), camera.clone()), (props.clone(), camera.clone()));
    let turned = if survey.drawing.as_ref().is_some_and(|it| it.flow == Flow::Down) { Flow::Right } else { Flow::Down };
    let is_empty = survey.drawing.as_ref().is_some_and(|drawing| drawing.items.is_empty());
    html! {
        <div class="canvas">
            <div
                class="window"
                ref={window}
                role="application"
                aria-label="Dependency graph. The arrow keys choose a node, and the legend lists the other keys."
                tabindex="0"
                onpointerdown={pointer(|camera, event, at| if event.button() == 0 { camera.press(event.pointer_id(), at) })}
                onpointermove={pointer(drag)}
                onpointerup={&release}
                onpointercancel={&release}
                onclick={move |event: MouseEvent| if !clicked.1.borrow().has_dragged() { clicked.0.click(&event) }}
                onkeydown={move |event: KeyboardEvent| _ = keyed.0.key(&event, &keyed.1).map(|()| event.prevent_default())}
            >
                <div class={classes!("stage", props.marks.is_some().then_some("marked"))} ref={stage} aria-hidden="true" />
            </div>
            <p class="visually-hidden" aria-live="polite">{props.selected().map(|item| item.address.clone())}</p>
            if is_empty {
                <p class="placeholder">{"There is nothing to draw. Resources and modules appear here as you type."}</p>
            }
            <div class="canvas-buttons">
                {Icon::Add.button("Zoom in".to_owned(), with(|camera| camera.zoom(ZOOM_STEP, None)))}
                {Icon::Remove.button("Zoom out".to_owned(), with(|camera| camera.zoom(ZOOM_STEP.recip(), None)))}
                {Icon::Fit.button("Fit".to_owned(), with(Camera::fit))}
                {Icon::Turn.button("Turn".to_owned(), props.graph.asker(move |query, _| query.view.flow = Some(turned)))}
                {Icon::Tidy.button("Lay out afresh".to_owned(), props.graph.asker(|query, _| query.arrangement += 1))}
            </div>
            if let Some(focus) = &props.graph.query.view.focus {
                <p class="focus-note">
                    {format!("Focus on {focus}")}
                    {Icon::Close.button("Show everything".to_owned(), props.graph.focuser().reform(|_| None))}
                </p>
            }
        </div>
    }
}

/// Capturing the pointer at once would take a click away from its node.
fn drag(camera: &mut Camera, event: &PointerEvent, to: (f64, f64)) {
    if event.buttons() == 0 {
        camera.release(event.pointer_id());
    } else if camera.drag(event.pointer_id(), to) {
        camera.window.cast::<Element>().map(|window| window.set_pointer_capture(event.pointer_id()));
    }
}

/// Yew's listeners cannot keep the wheel from zooming the page, nor tell of a new size. Gives what ends both.
fn watch(camera: &Shared) -> impl FnOnce() + use<> {
    let (window, zoomed, resized) = (camera.borrow().window.cast::<Element>(), camera.clone(), camera.clone());
    let zoom = move |event: &Event| {
        let Some(event) = event.dyn_ref::<WheelEvent>() else { return };
        event.prevent_default();
        // A pinch on a touchpad comes as small turns with the control key, and some wheels count in lines.
        let speed = if event.ctrl_key() || event.delta_mode() != WheelEvent::DOM_DELTA_PIXEL { 0.012 } else { 0.002 };
        let about = (event.client_x().into(), event.client_y().into());
        zoomed.borrow_mut().zoom((-event.delta_y() * speed).clamp(-0.4, 0.4).exp(), Some(about));
    };
    let options = EventListenerOptions::enable_prevent_default();
    let wheel = window.as_ref().map(|window| EventListener::new_with_options(window, "wheel", options, zoom));
    let refit = Closure::<dyn Fn()>::new(move || {
        _ = Some(resized.borrow_mut()).filter(|it| it.is_fitted).map(|mut it| it.fit())
    });
    let observer = ResizeObserver::new(refit.as_ref().unchecked_ref()).ok();
    observer.as_ref().zip(window).inspect(|(observer, window)| observer.observe(window));
    move || {
        observer.inspect(ResizeObserver::disconnect);
        drop((wheel, refit));
    }
}

/// An edge stands out if it joins two items that do so for the same reason.
fn mark(stage: &Element, marks: Option<&Marks>) -> Option<()> {
    let selector = if marks.is_some() { "[data-item], [data-from]" } else { "[data-mark]" };
    let elements = stage.query_selector_all(selector).ok()?;
    for element in (0..elements.length()).filter_map(|at| elements.get(at)).map(JsCast::unchecked_into::<Element>) {
        let of = |name: &str| marks?.get(&element.get_attribute(name)?.parse().ok()?).copied();
        let mark = of("data-item").or_else(|| match (of("data-from")?, of("data-to")?) {
            ("selected" | "needed", "needed") => Some("needed"),
            ("affected", "selected" | "affected") => Some("affected"),
            ("lit", "lit" | "done") | ("done", "lit") => Some("lit"),
            ("done", "done") => Some("done"),
            _ => None,
        });
        mark.map_or_else(|| element.remove_attribute("data-mark"), |mark| element.set_attribute("data-mark", mark))
            .ok()?;
    }
    Some(())
}

impl Props {
    fn items(&self) -> &[Item] {
        self.graph.survey.drawing.as_ref().map_or(&[], |drawing| &drawing.items)
    }

    fn selected(&self) -> Option<&Item> {
        self.items().get(self.graph.survey.selected.as_ref()?.item?)
    }

    fn click(&self, event: &MouseEvent) {
        let around = |selector: &str| event.target_dyn_into::<Element>()?.closest(selector).ok()?;
        let item = around("[data-item]")
            .and_then(|it| self.items().get(it.get_attribute("data-item")?.parse::<usize>().ok()?));
        match item {
            Some(item) if around(".fold").is_some() => self.graph.folder().emit(item.address.clone()),
            Some(item) if event.detail() == 2 => self.graph.focuser().emit(Some(item.address.clone())),
            item => self.on_select.emit(item.map(|item| item.address.clone())),
        }
    }

    /// `None` if the key means nothing here.
    fn key(&self, event: &KeyboardEvent, camera: &Shared) -> Option<()> {
        let (key, address) = (event.key(), || self.selected().map(|item| item.address.clone()));
        let directions = [
            ("ArrowLeft", (-1.0, 0.0)),
            ("ArrowRight", (1.0, 0.0)),
            ("ArrowUp", (0.0, -1.0)),
            ("ArrowDown", (0.0, 1.0)),
        ];
        match (key.as_str(), directions.into_iter().find(|(name, _)| *name == key).map(|(_, direction)| direction)) {
            _ if event.ctrl_key() || event.meta_key() || event.alt_key() => return None,
            (_, Some((x, y))) if event.shift_key() => camera.borrow_mut().pan((-x * PAN_STEP, -y * PAN_STEP)),
            (_, Some(direction)) => {
                self.on_select.emit(self.neighbour(direction).map(|it| it.address.clone()).or_else(address))
            }
            ("+" | "=", _) => camera.borrow_mut().zoom(ZOOM_STEP, None),
            ("-", _) => camera.borrow_mut().zoom(ZOOM_STEP.recip(), None),
            ("0", _) => camera.borrow_mut().fit(),
            ("f" | "F", _) => self.graph.focuser().emit(address()),
            (" ", _) => {
                self.graph.folder().emit(self.selected().filter(|item| item.is_folded.is_some())?.address.clone())
            }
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
