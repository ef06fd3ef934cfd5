//! The graph's view: its controls, the picture, and a panel of answers below.

mod canvas;
mod details;
mod legend;
mod order;
mod toolbar;

use std::rc::Rc;

use twinform_core::api::Location;
use twinform_core::api::picture::Item;
use yew::prelude::*;

use super::icon::Icon;
use super::tab_list::{Tab, tab_list};
use super::viewport::Marks;
use crate::protocol::{Format, Query, Survey};
use canvas::Canvas;
use order::{OrderPanel, Playback};

#[derive(Properties, PartialEq, Clone)]
pub struct Props {
    pub survey: Rc<Survey>,
    pub query: Query,
    pub on_ask: Callback<Query>,
    pub on_show_stack: Callback<String>,
    /// With whether the keyboard goes there too.
    pub on_reveal: Callback<(Location, bool)>,
    pub on_export: Callback<Format>,
}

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
    let Props { survey, query, on_reveal, .. } = props;
    let (panel, playback) = (use_state_eq(|| Panel::Details), use_state_eq(Playback::default));
    let inspection = survey.selected.as_ref().map(|selected| &selected.inspection);
    let revealed = use_mut_ref(|| query.selected.clone());
    use_effect_with(inspection.map(|inspection| inspection.address.clone()), {
        let (location, on_reveal) = (inspection.and_then(|it| it.location.clone()), on_reveal.clone());
        // A node that comes back while its name is typed must not take the selection from the editor.
        let asked = query.selected.clone();
        move |address| {
            if *address == asked && revealed.replace(asked) != *address {
                location.into_iter().for_each(|location| on_reveal.emit((location, false)));
            }
        }
    });

    let on_select = {
        let (ask, panel) = (props.asker(|query, address| query.selected = address), panel.setter());
        Callback::from(move |address: Option<String>| {
            address.iter().for_each(|_| panel.set(Panel::Details));
            ask.emit(address);
        })
    };
    let is_empty = *panel == Panel::Details && inspection.is_none() && survey.answers.cycles.is_empty();
    let tab = |(title, own): (&'static str, Panel)| {
        let setter = panel.setter();
        Tab { title, is_selected: *panel == own, on_select: Callback::from(move |()| setter.set(own)) }
    };
    let close = {
        let setter = panel.setter();
        props.asker(move |query, _| {
            setter.set(Panel::Details);
            query.selected = None;
        })
    };
    html! {
        <>
            {toolbar::view(props, &on_select)}
            <div class="graph" role="tabpanel" aria-label="Graph">
                <Canvas graph={props.clone()} marks={Rc::new(marks(props, *panel, *playback))} on_select={&on_select} />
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
                            Panel::Chain => order::chain(&survey.answers, &on_select),
                            Panel::Legend => legend::view(survey.drawing.as_ref().is_some_and(|it| it.is_plan)),
                        }}
                    </div>
                </div>
            </div>
        </>
    }
}

fn marks(Props { survey, query, .. }: &Props, panel: Panel, playback: Playback) -> Option<Marks> {
    let all = |items: &mut dyn Iterator<Item = &usize>, mark: &'static str| {
        items.map(|item| (*item, mark)).collect::<Marks>()
    };
    let own = survey.selected.iter().filter_map(|selected| Some((selected.item?, "selected")));
    match (panel, &survey.selected) {
        (Panel::Order, _) => playback.marks(&survey.answers),
        (Panel::Chain, _) => {
            Some(all(&mut survey.answers.longest_chain.items.iter(), "lit")).filter(|it| !it.is_empty())
        }
        _ if !query.search.trim().is_empty() => {
            Some(all(&mut survey.found.iter(), "found").into_iter().chain(own).collect())
        }
        (_, Some(selected)) => {
            let related = all(&mut selected.needed.iter(), "needed")
                .into_iter()
                .chain(all(&mut selected.affected.iter(), "affected"));
            Some(related.chain(own).collect())
        }
        (_, None) => None,
    }
}

impl Props {
    fn asker<T: 'static>(&self, change: impl Fn(&mut Query, T) + 'static) -> Callback<T> {
        let query = self.query.clone();
        self.on_ask.reform(move |value| {
            let mut query = query.clone();
            change(&mut query, value);
            query
        })
    }

    /// Shows only this node and its kin, or everything again.
    fn focuser(&self) -> Callback<Option<String>> {
        self.asker(|query, address: Option<String>| {
            query.view.focus = address.filter(|it| query.view.focus.as_ref() != Some(it))
        })
    }

    /// Folds an open module, and opens a folded one.
    fn fold(&self, item: &Item) {
        let mut query = self.query.clone();
        query.view.set_folded(&item.address, item.is_folded == Some(false));
        self.on_ask.emit(query);
    }
}

/// An address that selects its node.
fn link(address: &str, on_select: &Callback<Option<String>>) -> Html {
    let chosen = address.to_owned();
    html! { <button class="address" onclick={on_select.reform(move |_| Some(chosen.clone()))}>{address}</button> }
}
