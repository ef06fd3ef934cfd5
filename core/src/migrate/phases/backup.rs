//! The commands that back a resource up. They run between a verified plan and its apply, so a failure destroys nothing.

use std::collections::BTreeSet;

use super::{Writer, by_hand, require};
use crate::catalog;
use crate::migrate::inventory::Instance;
use crate::migrate::retirement::holds_data;
use crate::migrate::text::{code, shell, slug};

/// Each run makes backups of its own, so that an old one is never taken for a new one.
const OPENING: &str = "mkdir -p backups && stamp=$(date -u +%Y%m%d%H%M%S)";

impl Writer<'_> {
    /// For those of these instances of blue that hold data or have disks. What has no command becomes a step by hand.
    pub(super) fn back_up(&mut self, instances: &BTreeSet<usize>) -> Vec<String> {
        let (pairing, blue, mut commands) = (&self.analysis.pairing, self.analysis.pairing.blue, Vec::new());
        for at in instances.iter().copied().filter(|at| holds_data(pairing, *at) || blue[*at].has("disks")) {
            if blue[at].has("stores")
                && blue.owner(at).is_some_and(|it| instances.contains(&it) && holds_data(pairing, it))
            {
                continue;
            }
            let members = blue[at].members().into_iter();
            for member in members.filter(|it| blue[at].is_single() || it.may_hold_data() || it.has("disks")) {
                let template = catalog::procedure(&member.type_name).and_then(|it| it.backup.as_deref());
                let filled = template
                    .ok_or_else(|| "Twinform has no command for its type".to_owned())
                    .and_then(|it| fill(it, &member, None));
                // A backup that only has the wrong status fails without a word.
                let message = format!("The backup of {} is not complete, so nothing is destroyed.", member.address);
                let filled = filled.map(|backup| require(&backup, &message));
                commands.push(filled.unwrap_or_else(|cause| {
                    let file = format!("backups/{}", slug(&member.address));
                    self.current.steps.push(by_hand(format!(
                        "Back up {}, since {cause}. Then save the backup, or a note of where it is, as {}.",
                        code(&member.address),
                        code(&file)
                    )));
                    require(&format!("test -s {file}"), &format!("There is no backup at {file}."))
                }));
            }
        }
        if !commands.is_empty() {
            commands.insert(0, OPENING.to_owned());
        }
        commands
    }
}

/// A command of the table, for an instance of blue and the name of green's. An error says what is not known.
pub fn fill(template: &str, blue: &Instance, green: Option<&str>) -> Result<String, String> {
    let tool =
        template.split([' ', '(']).find(|word| ["aws", "gcloud", "az", "kubectl"].contains(word)).unwrap_or_default();
    let flags = blue.place.flags(tool).map_err(|part| format!("its {} is not known", code(part)))?;
    let attribute = |path: &str| {
        let text = blue.text(path).or_else(|| blue.place.get(path).map(str::to_owned)).filter(|_| blue.is_single());
        text.map(|it| shell(&it)).ok_or_else(|| format!("its {} is not known without blue's state", code(path)))
    };
    let mut pieces = template.split('{');
    let mut command = pieces.next().unwrap_or_default().to_owned();
    for (name, rest) in pieces.filter_map(|piece| piece.split_once('}')) {
        match name {
            "place" => command = command.trim_end().to_owned() + &flags,
            "blue" => command += &attribute(blue.setting("name").unwrap_or("name"))?,
            "green" => command += &shell(green.ok_or("the name of green's is not known")?),
            "file" => command += &format!("backups/{}-\"$stamp\"", slug(&blue.address)),
            "backup" => command += &format!("tf-{}-\"$stamp\"", slug(&blue.address)),
            path => command += &attribute(path)?,
        }
        command += rest;
    }
    if tool != "aws" || !blue.place.assumes_role() {
        return Ok(command);
    }
    let account = blue.place.get("account").ok_or("the account of the role that its provider assumes is not known")?;
    let test =
        format!("test \"$(aws sts get-caller-identity{flags} --query Account --output text)\" = {}", shell(account));
    Ok(format!("{} &&\n{command}", require(&test, "Give the AWS CLI the role that the provider assumes.")))
}
