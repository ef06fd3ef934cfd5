//! The graph's view: its controls, the picture, and a panel of answers below.

mod canvas;
mod details;
mod legend;
mod order;
mod props;
mod toolbar;

use yew::prelude::*;

use super::icon::Icon;
use super::tab_list::{Tab, tab_list};
use super::viewport::Marks;
use crate::page::message::Message;
use canvas::Canvas;
use order::{OrderPanel, Playback};
use props::Props;

#[derive(Clone, Copy, PartialEq)]
enum Panel {
    Details,
    Order,
    Chain,
    Legend,
}

const PANELS: [(&str, Panel); 4] =
    [("Details", Panel::Details), ("Order", Panel::Order), ("Longest chain", Panel::Chain), ("Legend", Panel::Legend)];

#[component]
pub fn GraphPane(props: &Props) -> Html {
    let Props { report, query, .. } = props;
    let (panel, playback) = (use_state_eq(|| Panel::Details), use_state_eq(Playback::default));
    let inspection = report.selected.as_ref().map(|selected| &selected.inspection);
    let revealed = use_mut_ref(|| query.selected.clone());
    use_effect_with(inspection.map(|inspection| inspection.address.clone()), {
        let (location, on_message) =
            (inspection.and_then(|inspection| inspection.location.clone()), props.on_message.clone());
        // A node that reappears while the user types its name must not change the editor's selection.
        let asked = query.selected.clone();
        move |address| {
            if *address == asked
                && revealed.replace(asked) != *address
                && let Some(location) = location
            {
                on_message.emit(Message::Reveal(location, false));
            }
        }
    });

    let on_select = {
        let (ask, panel) = (props.query_setter(|query, address| query.selected = address), panel.setter());
        Callback::from(move |address: Option<String>| {
            if address.is_some() {
                panel.set(Panel::Details);
            }
            ask.emit(address);
        })
    };
    let is_empty = *panel == Panel::Details && inspection.is_none() && report.answers.cycles.is_empty();
    let tab = |(title, own): (&'static str, Panel)| {
        let setter = panel.setter();
        Tab { title, is_selected: *panel == own, on_select: Callback::from(move |()| setter.set(own)) }
    };
    let close = {
        let setter = panel.setter();
        props.query_setter(move |query, _| {
            setter.set(Panel::Details);
            query.selected = None;
        })
    };
    let canvas = Canvas { graph: props.clone(), on_select: on_select.clone() };
    html! {
        <>
            {toolbar::view(props, &on_select)}
            <div class="graph" role="tabpanel" aria-label="Graph">
                {canvas.view(marks(props, *panel, *playback))}
                <div class={classes!("graph-panel", (!is_empty).then_some("open"))}>
                    <div class="pane-bar">
                        {tab_list("Answers", PANELS.into_iter().map(tab).collect())}
                        if *panel != Panel::Details || inspection.is_some() {
                            {Icon::Close.button("Close the panel".to_owned(), close)}
                        } else if is_empty {
                            <p class="note">{"Select a node to see what it needs, and what needs it."}</p>
                        }
                    </div>
                    <div class="answers" role="tabpanel" aria-label="Answer" tabindex="0" hidden={is_empty}>
                        {match *panel {
                            Panel::Details => details::view(props, &on_select),
                            Panel::Order => html! { <OrderPanel graph={props.clone()} playback={playback.clone()} /> },
                            Panel::Chain => order::chain(&report.answers, &on_select),
                            Panel::Legend => legend::view(report.drawing.as_ref().is_some_and(|drawing| drawing.is_plan)),
                        }}
                    </div>
                </div>
            </div>
        </>
    }
}

fn marks(Props { report, query, .. }: &Props, panel: Panel, playback: Playback) -> Option<Marks> {
    let mut marks = Marks::new();
    let mut mark = |items: &mut dyn Iterator<Item = &usize>, mark| marks.extend(items.map(|item| (*item, mark)));
    match (panel, &report.selected) {
        (Panel::Order, _) => return playback.marks(&report.answers),
        (Panel::Chain, _) => {
            mark(&mut report.answers.longest_chain.items.iter(), "lit");
            return (!marks.is_empty()).then_some(marks);
        }
        _ if !query.search.trim().is_empty() => mark(&mut report.found.iter(), "found"),
        (_, Some(selected)) => {
            mark(&mut selected.needed.iter(), "needed");
            mark(&mut selected.affected.iter(), "affected");
        }
        (_, None) => return None,
    }
    mark(&mut report.selected.iter().flat_map(|selected| &selected.item), "selected");
    Some(marks)
}
