//! Replaces the library's hashed logical IDs with readable names.

use std::collections::{BTreeMap, BTreeSet};

use super::language::is_local_source;
use super::{Address, Attribute, Body, Config, Declaration, Expr, ExprKind, Item, Kind, Mode, Reference, Step};
use crate::source::{Code, Comments, Diagnostic, Span, with_number};

/// Maps old addresses to new ones.
pub type Renames = BTreeMap<Address, Address>;

const HASH_LENGTH: usize = 8;

impl Config {
    /// Renames what can be renamed with no change to the plan, and adds the `moved` blocks that this needs.
    pub fn rename_hashed(&mut self, diagnostics: &mut Vec<Diagnostic>) {
        let renames = self.readable_names();
        diagnostics.extend(self.kept_names(&renames));
        let mut moves = Vec::new();
        for declaration in &mut self.declarations {
            redirect_references(declaration, &renames);
            let Some((old, new)) = declaration.address().and_then(|address| renames.get_key_value(address)) else {
                continue;
            };
            diagnostics.extend(downloaded_module(declaration, new));
            declaration.kind = Kind::Named(new.clone());
            moves.extend(old.has_state().then(|| moved(old, new, declaration.span)));
        }
        self.declarations.extend(moves);
    }

    /// Variables and outputs are not renamed, because variable files, pipelines and other stacks refer to them by name.
    pub fn readable_names(&self) -> Renames {
        if self.declarations.iter().filter_map(Declaration::address).all(|it| self.readable_name(it).is_none()) {
            return Renames::new();
        }
        let moved_away: BTreeSet<Address> = self.named_by_moves("from").collect();
        let mut taken: BTreeSet<Address> = self.index().into_keys().cloned().collect();
        taken.extend(self.resources().map(|(address, ..)| Address::Resource(address)));
        taken.extend(self.named_by_moves("to").chain(moved_away.iter().cloned()));

        let (mut renames, mut counts) = (Renames::new(), BTreeMap::new());
        for old in self.index().into_keys() {
            // Terraform refuses two moves from one address.
            let is_fixed = matches!(old, Address::Variable(_) | Address::Output(_)) || moved_away.contains(old);
            let Some(name) = self.readable_name(old).filter(|_| !is_fixed) else { continue };
            let tried: &mut u32 = counts.entry(old.with_name(name.clone())).or_default();
            let names = (*tried + 1..).inspect(|number| *tried = *number).map(|number| with_number(&name, "_", number));
            let mut candidates = names.map(|name| old.with_name(name));
            renames.extend(candidates.find(|new| taken.insert(new.clone())).map(|new| (old.clone(), new)));
        }
        renames
    }

    /// The name without its hash. The result is `None` if the name has no hash.
    fn readable_name(&self, address: &Address) -> Option<String> {
        let (stem, hash) = address.name().rsplit_once('_')?;
        let ids = self.construct_paths.get(address).map_or(&[][..], Vec::as_slice);
        let is_hash = hash.len() == HASH_LENGTH && hash.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'A'..=b'F'));
        let may_be_date = hash.bytes().all(|byte| byte.is_ascii_digit()) && self.construct_paths.is_empty();
        if !is_hash || may_be_date || ids.last().is_some_and(|id| id.ends_with(hash)) {
            return None;
        }
        // The IDs still have the separators that early releases deleted from names, and lack the stack's prefix.
        let mut words: Vec<String> = Vec::new();
        for id in ids.iter().filter(|id| !matches!(id.as_str(), "Default" | "Resource")) {
            let own = words_of(id);
            // An ID often starts with the words that its parent's ends with.
            let repeated = (1..=own.len()).rfind(|&count| own.get(..count).is_some_and(|start| words.ends_with(start)));
            words.extend(own.into_iter().skip(repeated.unwrap_or(0)));
        }
        let name = if words.is_empty() { words_of(stem) } else { words }.join("_");
        Some(match name.chars().next() {
            None => "this".to_owned(),
            Some('0'..='9') => format!("_{name}"),
            Some(_) => name,
        })
    }

    fn named_by_moves<'a>(&'a self, argument: &'a str) -> impl Iterator<Item = Address> {
        let moves = self.declarations.iter().filter(|it| matches!(it.kind, Kind::Moved | Kind::Removed));
        moves.filter_map(move |declaration| match declaration.body.value(argument)?.reference(&[])? {
            Reference::Declared(address, _) => Some(address),
            _ => None,
        })
    }

    fn kept_names(&self, renames: &Renames) -> Option<Diagnostic> {
        let addresses = self.declarations.iter().filter_map(|it| Some((it.span, it.address()?)));
        let kept = addresses.filter(|(_, it)| !renames.contains_key(it) && self.readable_name(it).is_some());
        let (spans, names): (Vec<Span>, Vec<String>) = kept.map(|(span, address)| (span, address.to_string())).unzip();
        Some(Diagnostic::notice(
            Code::HashedNameKept,
            *spans.first()?,
            format!("These names keep their hash: {}.", names.join(", ")),
            "Variable files, other stacks or a moved block may refer to them. Rename each one yourself, together with \
             whatever refers to it.",
        ))
    }
}

impl Address {
    /// Whether Terraform destroys something if this address goes away.
    pub fn has_state(&self) -> bool {
        matches!(self, Self::Module(_)) || matches!(self, Self::Resource(resource) if resource.mode == Mode::Managed)
    }

    fn with_name(&self, name: String) -> Self {
        match self {
            Self::Variable(_) => Self::Variable(name),
            Self::Local(_) => Self::Local(name),
            Self::Module(_) => Self::Module(name),
            Self::Resource(resource) => Self::resource(resource.mode, &resource.type_name, &name),
            Self::Output(_) => Self::Output(name),
            Self::Check(_) => Self::Check(name),
        }
    }
}

/// The words of an ID, in lower case. `S3BucketACLRule` has the words s3, bucket, acl and rule.
fn words_of(id: &str) -> Vec<String> {
    let (mut spaced, mut follows_capital, mut characters) = (String::new(), false, id.chars().peekable());
    while let Some(character) = characters.next() {
        let starts_word = !follows_capital || characters.peek().is_some_and(char::is_ascii_lowercase);
        if character.is_ascii_uppercase() && starts_word {
            spaced.push(' ');
        }
        spaced.push(if character.is_ascii_alphanumeric() { character.to_ascii_lowercase() } else { ' ' });
        follows_capital = character.is_ascii_uppercase();
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

/// An existing `moved` block keeps the old name as its target, and the new block moves on from there.
fn redirect_references(declaration: &mut Declaration, renames: &Renames) {
    // For each reference: how many steps follow the name, and the new name.
    let mut uses: BTreeMap<*const Expr, (usize, &str)> = BTreeMap::new();
    declaration.walk(&mut |expr, bound| {
        if let Some(Reference::Declared(address, rest)) = expr.reference(bound) {
            uses.extend(renames.get(&address).map(|new| (std::ptr::from_ref(expr), (rest.len(), new.name()))));
        }
    });
    declaration.body.rewrite(&mut |expr| {
        if let Some((following, name)) = uses.get(&std::ptr::from_ref(expr))
            && let ExprKind::Name(_, steps) = &mut expr.kind
            && let Some(step) = steps.iter_mut().nth_back(*following)
        {
            *step = Step::Attribute((*name).to_owned());
        }
    });
}

/// Terraform downloads a module into a folder that it names after the block.
fn downloaded_module(declaration: &Declaration, new: &Address) -> Option<Diagnostic> {
    declaration.body.text("source").filter(|source| matches!(new, Address::Module(_)) && !is_local_source(source))?;
    Some(Diagnostic::notice(
        Code::RenamedModulePath,
        declaration.span,
        format!("Under its new name {new}, this module is downloaded into another folder."),
        "If its path.module ends up in a resource's argument, the plan will show the new path.",
    ))
}

fn moved(old: &Address, new: &Address, span: Span) -> Declaration {
    let argument = |name: &str, address: &Address| {
        let root = if let Address::Resource(resource) = address { &resource.type_name } else { "module" };
        Item::Attribute(Attribute::new(name, Expr::name(root, [address.name()], span)))
    };
    let body = Body { items: vec![argument("from", old), argument("to", new)] };
    Declaration { kind: Kind::Moved, body, span, comments: Comments::default() }
}
