//! The waves of an apply or a destroy, one at a time, and the longest chain.

use gloo::timers::callback::Timeout;
use twinform_core::api::counted;
use twinform_core::api::picture::DEFAULT_PARALLELISM;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::props::{Props as GraphProps, link};
use crate::page::views::fields::{select, typed};
use crate::page::views::icon::Icon;
use crate::page::views::list::list;
use crate::page::views::viewport::Marks;
use crate::protocol::{Answers, Wave};

const WAVE_MILLISECONDS: u32 = 900;

#[derive(Default, Clone, Copy, PartialEq)]
pub struct Playback {
    destroys: bool,
    wave: usize,
    is_playing: bool,
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub graph: GraphProps,
    pub playback: UseStateHandle<Playback>,
}

#[component]
pub fn OrderPanel(Props { graph, playback }: &Props) -> Html {
    let (waves, at) = playback.position(&graph.report.answers);
    let (now, is_last) = (**playback, at + 1 >= waves.len());
    use_effect_with((now, is_last), {
        let (setter, next) = (playback.setter(), Playback { wave: at + 1, is_playing: at + 2 < waves.len(), ..now });
        move |_| {
            let timer = now.is_playing.then(|| Timeout::new(WAVE_MILLISECONDS, move || setter.set(next)));
            move || drop(timer)
        }
    });
    let go = |wave: usize, is_playing: bool| {
        let setter = playback.setter();
        Callback::from(move |_| setter.set(Playback { wave, is_playing, ..now }))
    };
    let turn = {
        let setter = playback.setter();
        Callback::from(move |destroys| setter.set(Playback { destroys, ..Playback::default() }))
    };
    // This keeps the typed text, because the field may be empty for a moment.
    let parallelism = use_state_eq(|| (graph.query.parallelism.to_string(), true));
    let set_parallelism = {
        let setter = parallelism.setter();
        graph.query_setter(move |query, event: InputEvent| {
            // A number field reports an empty value while it holds anything but a number.
            let (text, is_number) = (typed(&event), event.target_unchecked_into::<HtmlInputElement>().check_validity());
            let number =
                if text.is_empty() { Some(DEFAULT_PARALLELISM) } else { text.parse().ok() }.filter(|_| is_number);
            query.parallelism = number.unwrap_or(query.parallelism);
            setter.set((text, number.is_some()));
        })
    };
    let (text, is_valid) = (*parallelism).clone();
    if !graph.report.answers.cycles.is_empty() {
        return no_order();
    }
    let wave = waves.get(at).map_or(Vec::new(), |wave| {
        let operations = wave.operations.iter().map(String::as_str).chain(std::iter::repeat(""));
        wave.addresses.iter().zip(operations).collect()
    });
    let step = |(address, operation): &(&String, &str)| {
        html! { <><span class="address">{address.as_str()}</span>{" "}<span class={operation.to_string()}>{*operation}</span></> }
    };
    let operations: usize = waves.iter().map(|wave| wave.addresses.len()).sum();
    html! {
        <>
            <div class="heading stepper">
                <label class="setting">
                    {select("Operation", vec![(false, "Apply".to_owned()), (true, "Destroy".to_owned())], &now.destroys, &turn)}
                </label>
                {Icon::Previous.button("Previous wave".to_owned(), go(at.saturating_sub(1), false))}
                {match now.is_playing {
                    true => Icon::Pause.button("Pause".to_owned(), go(at, false)),
                    false => Icon::Play.button("Play".to_owned(), go(if is_last { 0 } else { at }, true)),
                }}
                {Icon::Next.button("Next wave".to_owned(), go(at + usize::from(!is_last), false))}
                <h3 aria-live="polite">{format!("Wave {} of {}", waves.len().min(at + 1), waves.len())}</h3>
                <span class="note">{counted(operations, "operation")}</span>
                <label class="setting" title="How many operations run at once, as -parallelism sets it">
                    <span>{"Parallelism"}</span>
                    <input
                        class="short"
                        type="number"
                        min="1"
                        placeholder={DEFAULT_PARALLELISM.to_string()}
                        value={text}
                        aria-invalid={(!is_valid).to_string()}
                        oninput={set_parallelism}
                    />
                </label>
            </div>
            if !is_valid {
                <p class="fault" role="alert">
                    {format!("Parallelism must be a whole number of 1 or more. The waves are still those for {}.", graph.query.parallelism)}
                </p>
            }
            <div class="flowing" role="group" aria-label="Wave">{list(&wave, step)}</div>
        </>
    }
}

fn no_order() -> Html {
    html! { <p class="fault">{"There is no order, because Terraform refuses a configuration with a cycle. The lines of the cycle are under Details."}</p> }
}

pub fn chain(Answers { longest_chain: chain, cycles, .. }: &Answers, on_select: &Callback<Option<String>>) -> Html {
    if !cycles.is_empty() {
        return no_order();
    }
    let words = format!(
        "{}. Each step waits for the one before it, so more parallelism cannot shorten this chain.",
        counted(chain.addresses.len(), "step")
    );
    html! {
        <>
            <p class="note">{words}</p>
            <div class="flowing chain">{list(&chain.addresses, |address| link(address, on_select))}</div>
        </>
    }
}

impl Playback {
    /// The waves, and which is under way.
    fn position(self, answers: &Answers) -> (&[Wave], usize) {
        let waves = if self.destroys { &answers.destroy } else { &answers.apply };
        (waves, self.wave.min(waves.len().saturating_sub(1)))
    }

    pub fn marks(self, answers: &Answers) -> Option<Marks> {
        let (waves, at) = self.position(answers);
        let mut marks = Marks::new();
        for (index, wave) in waves.get(..=at)?.iter().enumerate() {
            marks.extend(wave.items.iter().map(|item| (*item, if index == at { "lit" } else { "done" })));
        }
        Some(marks)
    }
}
