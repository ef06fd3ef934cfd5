//! What every part of the migration's view is given, and the callback that changes the choices.

use yew::prelude::*;

use crate::page::message::Message;
use crate::page::results::MigrationResult;
use crate::work::Choices;

#[derive(Properties, PartialEq, Clone)]
pub struct Props {
    pub result: MigrationResult,
    pub choices: Choices,
    /// The source's folder.
    pub folder: String,
    /// The paths of the attachments.
    pub attached: Vec<String>,
    /// There is room for the phase beside the panels.
    pub is_wide: bool,
    pub on_message: Callback<Message>,
}

impl Props {
    pub fn choice_setter<T: 'static>(&self, change: impl Fn(&mut Choices, T) + 'static) -> Callback<T> {
        let choices = self.choices.clone();
        self.on_message.reform(move |value| {
            let mut choices = Box::new(choices.clone());
            change(&mut choices, value);
            Message::SetChoices(choices)
        })
    }
}
