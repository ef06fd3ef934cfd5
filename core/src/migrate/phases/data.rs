//! Copies and retires data.

use super::backup::fill;
use super::{Writer, by_hand, command};
use crate::catalog;
use crate::migrate::retirement::Retirement;
use crate::migrate::text::code;
use crate::migrate::verdicts::Verdict;

impl Writer<'_> {
    /// Whether there is any to copy.
    pub(super) fn copy_data(&mut self) -> bool {
        let (names, pairing) = (&self.analysis.names, &self.analysis.pairing);
        let copied = Vec::from_iter(pairing.green.indices().filter(|at| pairing[*at].verdict == Verdict::Copy));
        if copied.is_empty() {
            return false;
        }
        self.begin(
            "copy-data",
            "Copy data",
            "Green's stores get blue's data. Writes stop from here until all traffic has moved.",
        );
        self.current.steps.push(by_hand("Stop all writes to blue's stores."));
        for at in copied {
            let (instance, procedure) = (&pairing.green[at], catalog::procedure(&pairing.green[at].type_name));
            let name =
                names.renames.get(&instance.block).map_or_else(|| instance.name(), |it| it.new_names.get(&at).cloned());
            let template = procedure.and_then(|it| it.copy.as_deref());
            let filled =
                template.zip(pairing.twin(at)).and_then(|(template, blue)| fill(template, blue, name.as_deref()).ok());
            let advice = procedure.map_or("", |it| &it.advice);
            let text = format!("Copy {}. {advice}", code(&instance.address)).trim_end().to_owned();
            self.current.steps.push(filled.map_or_else(|| by_hand(&text), |filled| command(&text, filled)));
        }
        self.check("Green has as much data as blue.");
        self.current.rollback.push(by_hand("Let blue write again."));
        self.end();
        true
    }

    pub(super) fn retire_data(&mut self, retirement: &Retirement) {
        if retirement.without_compute == retirement.without_data {
            return;
        }
        self.begin(
            "retire-data",
            "Retire data",
            "The data stores that you have chosen to retire are backed up, and then destroyed.",
        );
        let text = "Back them up, wait until the backups are complete, and only then destroy them.";
        self.reduce_blue(&retirement.without_compute, &retirement.without_data, text);
        self.check("A bucket must be emptied, and deletion protection switched off, or the apply stops half-way.");
        self.current.rollback.push(by_hand("Restore the backups."));
        self.end();
    }
}
