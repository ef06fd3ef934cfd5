//! Fills in the placeholders of a command from `assets/types/data-stores.csv`.

use super::script::{chain, require};
use crate::migrate::inventory::Instance;
use crate::migrate::text::{code, shell, slug};

const TOOLS: [&str; 4] = ["aws", "gcloud", "az", "kubectl"];

/// The command for an instance of blue. `green` is the name of green's resource. The error is a clause that says which
/// value is not known.
pub fn fill(template: &str, blue: &Instance, green: Option<&str>) -> Result<String, String> {
    let tool =
        template.split([' ', '(']).find(|word| TOOLS.contains(word)).ok_or("its command uses an unknown tool")?;
    let flags = blue.place.flags(tool).map_err(|part| format!("its {} is not known", code(part)))?;
    let attribute = |path: &str| {
        let text = blue.text(path).or_else(|| blue.place.get(path).map(str::to_owned)).filter(|_| blue.is_single());
        text.map(|text| shell(&text)).ok_or_else(|| format!("its {} is not known without blue's state", code(path)))
    };
    let (mut command, mut rest) = (String::new(), template);
    while let Some((before, placeholder)) = rest.split_once('{') {
        let (name, after) = placeholder.split_once('}').ok_or("its command has an unclosed placeholder")?;
        command += before;
        match name {
            "place" => command = command.trim_end().to_owned() + &flags,
            "blue" => command += &attribute(blue.setting("name").unwrap_or("name"))?,
            "green" => command += &shell(green.ok_or("the name of green's resource is not known")?),
            "file" => command += &format!("backups/{}-\"$stamp\"", slug(&blue.address)),
            "backup" => command += &format!("tf-{}-\"$stamp\"", slug(&blue.address)),
            path => command += &attribute(path)?,
        }
        rest = after;
    }
    command += rest;
    if tool != "aws" || !blue.place.assumes_role() {
        return Ok(command);
    }
    let account = blue.place.get("account").ok_or("the account of the role that its provider assumes is not known")?;
    let test =
        format!("test \"$(aws sts get-caller-identity{flags} --query Account --output text)\" = {}", shell(account));
    Ok(chain([require(&test, "Give the AWS CLI the role that the provider assumes."), command]))
}
