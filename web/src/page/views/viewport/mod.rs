//! A picture that can be moved and zoomed. The core writes its SVG, and escapes every name in it.

mod camera;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use gloo::events::{EventListener, EventListenerOptions};
use twinform_core::api::picture::Rectangle;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{Element, ResizeObserver, WheelEvent};
use yew::prelude::*;

use super::icon::Icon;
use camera::Camera;

const ZOOM_STEP: f64 = 1.3;
const PAN_STEP: f64 = 80.0;

/// How items stand out, as the value of their `data-mark`. If any does, the others fade.
pub type Marks = BTreeMap<usize, &'static str>;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub label: AttrValue,
    pub svg: Rc<str>,
    /// The picture is fitted anew when this changes.
    pub layout: u32,
    pub marks: Rc<Option<Marks>>,
    /// A picture that is too large to read opens around this, and not whole.
    #[prop_or_default]
    pub start: Option<Rectangle>,
    /// An item that is brought into sight when it changes.
    #[prop_or_default]
    pub revealed: Option<(String, Rectangle)>,
    #[prop_or_default]
    pub on_click: Callback<MouseEvent>,
    /// Comes before the viewport's own keys, and calls `prevent_default` on those that it takes.
    #[prop_or_default]
    pub on_key: Callback<KeyboardEvent>,
    #[prop_or_default]
    pub buttons: Html,
    #[prop_or_default]
    pub children: Html,
}

type Shared = Rc<RefCell<Camera>>;

#[component]
pub fn Viewport(props: &Props) -> Html {
    let (camera, shown_layout) = (use_mut_ref(Camera::default), use_mut_ref(|| None));
    let (window, stage) = (camera.borrow().window.clone(), camera.borrow().stage.clone());
    use_effect_with((), {
        let camera = camera.clone();
        move |()| watch(&camera)
    });
    use_effect_with((props.svg.clone(), props.layout), {
        let (camera, stage, start) = (camera.clone(), stage.clone(), props.start);
        move |(svg, layout)| {
            stage.cast::<Element>().inspect(|stage| stage.set_inner_html(svg));
            let (layout, mut camera) = ((!svg.is_empty()).then_some(*layout), camera.borrow_mut());
            if shown_layout.replace(layout) == layout { camera.keep_up() } else { camera.open(start) }
        }
    });
    use_effect_with((props.svg.clone(), props.layout, props.marks.clone()), {
        let stage = stage.clone();
        move |(.., marks)| _ = stage.cast::<Element>().map(|stage| mark(&stage, marks.as_ref().as_ref()))
    });
    let (revealed, area) = props.revealed.clone().unzip();
    use_effect_with((revealed, props.layout), {
        let camera = camera.clone();
        move |_| area.into_iter().for_each(|area| camera.borrow_mut().reveal(area))
    });

    let with = |action: fn(&mut Camera)| {
        let camera = camera.clone();
        Callback::from(move |_| action(&mut camera.borrow_mut()))
    };
    let pointer = |action: fn(&mut Camera, &PointerEvent, (f64, f64))| {
        let camera = camera.clone();
        Callback::from(move |event: PointerEvent| {
            action(&mut camera.borrow_mut(), &event, (event.client_x().into(), event.client_y().into()))
        })
    };
    let release = pointer(|camera, event, _| camera.release(event.pointer_id()));
    let (clicked, on_click) = (camera.clone(), props.on_click.clone());
    let (keyed, on_key) = (camera.clone(), props.on_key.clone());
    let onkeydown = move |event: KeyboardEvent| {
        if !event.ctrl_key() && !event.meta_key() && !event.alt_key() {
            on_key.emit(event.clone());
            (!event.default_prevented())
                .then(|| steer(&mut keyed.borrow_mut(), &event).map(|()| event.prevent_default()));
        }
    };
    html! {
        <div class="canvas">
            <div
                class="window"
                ref={window}
                role="application"
                aria-label={&props.label}
                tabindex="0"
                onpointerdown={pointer(|camera, event, at| if event.button() == 0 { camera.press(event.pointer_id(), at) })}
                onpointermove={pointer(drag)}
                onpointerup={&release}
                onpointercancel={&release}
                onclick={move |event| if !clicked.borrow().has_dragged() { on_click.emit(event) }}
                {onkeydown}
            >
                <div class={classes!("stage", props.marks.is_some().then_some("marked"))} ref={stage} aria-hidden="true" />
            </div>
            {props.children.clone()}
            <div class="canvas-buttons">
                {Icon::Add.button("Zoom in".to_owned(), with(|camera| camera.zoom(ZOOM_STEP, None)))}
                {Icon::Remove.button("Zoom out".to_owned(), with(|camera| camera.zoom(ZOOM_STEP.recip(), None)))}
                {Icon::Fit.button("Fit".to_owned(), with(Camera::fit))}
                {props.buttons.clone()}
            </div>
        </div>
    }
}

/// The direction of an arrow key.
pub fn direction(key: &str) -> Option<(f64, f64)> {
    let directions =
        [("ArrowLeft", (-1.0, 0.0)), ("ArrowRight", (1.0, 0.0)), ("ArrowUp", (0.0, -1.0)), ("ArrowDown", (0.0, 1.0))];
    directions.into_iter().find(|(name, _)| *name == key).map(|(_, direction)| direction)
}

/// `None` if the key means nothing here.
fn steer(camera: &mut Camera, event: &KeyboardEvent) -> Option<()> {
    match event.key().as_str() {
        "+" | "=" => camera.zoom(ZOOM_STEP, None),
        "-" => camera.zoom(ZOOM_STEP.recip(), None),
        "0" => camera.fit(),
        key => direction(key).map(|(x, y)| camera.pan((-x * PAN_STEP, -y * PAN_STEP)))?,
    }
    Some(())
}

/// Capturing the pointer at once would take a click away from its node.
fn drag(camera: &mut Camera, event: &PointerEvent, to: (f64, f64)) {
    if event.buttons() == 0 {
        camera.release(event.pointer_id());
    } else if camera.drag(event.pointer_id(), to) {
        camera.window.cast::<Element>().map(|window| window.set_pointer_capture(event.pointer_id()));
    }
}

/// Yew's listeners cannot stop the wheel from zooming the page, or report a new size. Returns a function that removes
/// these listeners.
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
    let refit = Closure::<dyn Fn()>::new(move || resized.borrow_mut().follow_window());
    let observer = ResizeObserver::new(refit.as_ref().unchecked_ref()).ok();
    observer.as_ref().zip(window).inspect(|(observer, window)| observer.observe(window));
    move || {
        observer.inspect(ResizeObserver::disconnect);
        drop((wheel, refit));
    }
}

/// Marks the items. An edge is marked if the marks at its two ends belong together.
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
            ("green", _) | (_, "green") => Some("green"),
            ("blue", _) | (_, "blue") => Some("blue"),
            ("shared", _) => Some("shared"),
            _ => None,
        });
        mark.map_or_else(|| element.remove_attribute("data-mark"), |mark| element.set_attribute("data-mark", mark))
            .ok()?;
    }
    Some(())
}
