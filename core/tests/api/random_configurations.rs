//! Random configurations survive the round trip. `TWINFORM_SEEDS=5000` tries more of them.

use fastrand::Rng;

use crate::module::Module;
use crate::round_trip::assert_round_trips;

const SEEDS: u64 = 150;

/// Pieces of text, spelled as they are inside an HCL string.
const TEXTS: [&str; 20] = [
    "a",
    "two words",
    "\\n",
    "line\\n",
    "  ",
    "\\t",
    "\\r",
    "\\\"",
    "\\\\",
    "'",
    "`",
    "$${x}",
    "%%{x}",
    "$ ",
    "% ",
    "}",
    "é🙂",
    "EOT",
    "# //",
    "\\u0007",
];
const KEYS: [&str; 8] = ["name", "camelCase", "snake_case", "\"a.b\"", "\"two words\"", "\"for\"", "\"1\"", "tags"];
const NUMBERS: [&str; 7] = ["0", "1", "-1", "80", "0.5", "1e3", "9007199254740993"];
const OPERATORS: [&str; 9] = ["+", "-", "*", "/", "%", "==", "<", "&&", "||"];
const STEPS: [&str; 8] = ["", "", ".id", "[0]", "[\"a b\"]", "[*].id", ".*.id[0]", "[var.a]"];

#[test]
fn random_configurations_survive_the_round_trip() {
    for seed in 0..std::env::var("TWINFORM_SEEDS").map_or(SEEDS, |count| count.parse().unwrap()) {
        let text = Generator { random: Rng::with_seed(seed), names: vec!["var.a", "var.b"] }.configuration();
        assert_round_trips(&Module::of(&[("main.tf", format!("# Seed {seed}\n\n{text}"))]));
    }
}

struct Generator {
    random: Rng,
    /// What an expression may refer to.
    names: Vec<&'static str>,
}

impl Generator {
    fn configuration(&mut self) -> String {
        let mut text = format!("variable \"a\" {{}}\nvariable \"b\" {{\ndefault = {}\n}}\n", self.literal(2));
        text += &format!("locals {{\nx = {}\n}}\n", self.expression(4));
        self.names.push("local.x");
        let group = [self.blocks("ingress", "from_port = 1\nto_port = 2\nprotocol"), self.argument("tags")].concat();
        text += &self.resource("aws_security_group", &group);
        self.names.push("aws_security_group.x");
        let archive = format!("type = \"zip\"\noutput_path = {}\n", self.template(1));
        let archive = archive + &self.blocks("source", "filename = \"f\"\ncontent");
        text += &self.resource("archive_file", &archive);
        let server = [self.blocks("disk", "size"), self.argument("options")].concat();
        text += &self.resource("acme_server", &server);
        text += &format!("module \"x\" {{\nsource = \"acme/x/aws\"\n{}}}\n", self.argument("input"));
        self.names.push("module.x");
        text + &format!("output \"x\" {{\n{}}}\n", self.argument("value"))
    }

    fn resource(&mut self, type_name: &str, body: &str) -> String {
        let meta = match self.random.u8(..5) {
            0 => self.argument("count"),
            1 => self.argument("for_each"),
            2 => "lifecycle {\nignore_changes = all\n}\n".to_owned(),
            3 => format!("provisioner \"local-exec\" {{\ncommand = {}\n}}\n", self.template(1)),
            _ => String::new(),
        };
        format!("resource \"{type_name}\" \"x\" {{\n{meta}{body}}}\n")
    }

    /// Static and dynamic blocks, in any order. `content` must end with the name of an argument.
    fn blocks(&mut self, name: &'static str, content: &str) -> String {
        self.several(0..4, "", |this| {
            if this.random.bool() {
                return format!("{name} {{\n{}}}\n", this.argument(content));
            }
            let for_each = this.argument("for_each");
            let content = this.with_name(name, |this| this.argument(content));
            format!("dynamic \"{name}\" {{\n{for_each}content {{\n{content}}}\n}}\n")
        })
    }

    fn argument(&mut self, name: &str) -> String {
        format!("{name} = {}\n", self.expression(3))
    }

    fn expression(&mut self, depth: u8) -> String {
        let Some(depth) = depth.checked_sub(1) else {
            return if self.random.bool() { self.literal(0) } else { self.reference() };
        };
        let inner = |this: &mut Self| this.expression(depth);
        match self.random.u8(..13) {
            0 => self.literal(depth),
            1 => self.reference(),
            2 | 3 => self.template(depth),
            4 => format!("[{}]", self.several(0..4, ", ", inner)),
            5 => self.object(inner),
            6 => format!("({} {} {})", inner(self), self.pick(&OPERATORS), inner(self)),
            7 => format!("({} ? {} : {})", inner(self), inner(self), inner(self)),
            8 => format!("({}{})", self.pick(&["!", "-"]), self.reference()),
            9 => format!("{}({})", self.pick(&["coalesce", "merge", "concat", "try"]), self.several(1..4, ", ", inner)),
            10 => format!("{}({}){}", self.pick(&["jsonencode", "tolist", "upper"]), inner(self), self.pick(&STEPS)),
            11 => {
                let (collection, filter) = (self.reference(), self.pick(&["", " if v"]));
                format!("[for v in {collection} : {}{filter}]", self.with_name("v", inner))
            }
            _ => {
                let (collection, grouping) = (self.reference(), self.pick(&["", "..."]));
                format!("{{ for k, v in {collection} : k => ({}){grouping} }}", self.with_name("v", inner))
            }
        }
    }

    fn template(&mut self, depth: u8) -> String {
        let parts = self.several(0..7, "", |this| match this.random.u8(..10) {
            0 | 1 => format!("${{{}}}", this.expression(depth)),
            2 => format!("%{{if {}}}{}%{{else}}{}%{{endif}}", this.reference(), this.text(), this.text()),
            3 => format!("%{{for v in {}}}{}${{v}}%{{endfor}}", this.reference(), this.text()),
            _ => this.text(),
        });
        format!("\"{parts}{}\"", self.pick(&["", "\\n"]))
    }

    fn literal(&mut self, depth: u8) -> String {
        match self.random.u8(..if depth == 0 { 4 } else { 6 }) {
            0 => self.pick(&["true", "false", "null"]).to_owned(),
            // The last number is too large for a variable's default.
            1 => self.pick(&NUMBERS[..NUMBERS.len() - usize::from(self.names.len() == 2)]).to_owned(),
            2 | 3 => format!("\"{}\"", self.text()),
            4 => format!("[{}]", self.several(0..3, ", ", |this| this.literal(depth - 1))),
            _ => self.object(|this| this.literal(depth - 1)),
        }
    }

    fn object(&mut self, value: impl Fn(&mut Self) -> String) -> String {
        let count = self.random.usize(..4);
        let keys = self.random.choose_multiple(KEYS, count);
        format!("{{ {} }}", keys.iter().map(|key| format!("{key} = {}", value(self))).collect::<Vec<_>>().join(", "))
    }

    fn reference(&mut self) -> String {
        let name = *self.random.choice(&self.names).unwrap();
        format!("{name}{}", self.pick(&STEPS))
    }

    fn text(&mut self) -> String {
        self.several(0..4, "", |this| this.pick(&TEXTS).to_owned())
    }

    fn with_name(&mut self, name: &'static str, make: impl Fn(&mut Self) -> String) -> String {
        self.names.push(name);
        let made = make(self);
        self.names.pop();
        made
    }

    fn several(&mut self, count: std::ops::Range<u8>, gap: &str, make: impl Fn(&mut Self) -> String) -> String {
        (0..self.random.u8(count)).map(|_| make(self)).collect::<Vec<_>>().join(gap)
    }

    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        self.random.choice(choices).unwrap()
    }
}
