//! Pairs instances in rounds, from the surest evidence to the weakest. Each round pairs only what it finds once on each side.

use std::collections::{BTreeMap, BTreeSet};

use super::{Ambiguity, Cause, chosen_for};
use crate::catalog::{self, Role};
use crate::eval::Value;
use crate::graph::Key;
use crate::migrate::cloudformation::may_be;
use crate::migrate::comparison::{Comparison, Side, hash};
use crate::migrate::inventory::{Distance, Instance, Inventory, Place, Reading};
use crate::migrate::moves::without_keys;
use crate::migrate::stack::Stack;
use crate::migrate::verdicts::Verdict;

/// Of one type, no more than this many are compared each with each.
const MOST_COMPARED: usize = 40;

#[derive(Clone, Copy)]
struct Candidate<'a> {
    is_blue: bool,
    at: usize,
    instance: &'a Instance,
}

/// Instances of one type with one key: blue's, and green's.
type Group = [Vec<usize>; 2];

struct Rounds<'a> {
    blue: &'a Inventory,
    green: &'a Inventory,
    /// Blue's addresses, after green's `moved` blocks.
    addresses: Vec<String>,
    twins: Vec<Option<usize>>,
    /// The instances that may still be paired: blue's, and green's.
    open: [BTreeSet<usize>; 2],
    ambiguities: Vec<Ambiguity>,
}

/// Blue's instance for each of green's, and what could not be decided.
pub fn pair(
    blue: &Inventory,
    green: &Inventory,
    stack: &Stack,
    chosen: &BTreeMap<String, Verdict>,
) -> (Vec<Option<usize>>, Vec<Ambiguity>) {
    let addresses = Vec::from_iter(blue.instances.iter().map(|it| stack.moves.follow(&it.address)));
    let (twins, open) = (vec![None; green.instances.len()], [blue, green].map(|it| it.indices().collect()));
    let mut rounds = Rounds { blue, green, addresses, twins, open, ambiguities: Vec::new() };
    rounds.by_address_and_name();
    rounds.close_chosen(chosen);
    // The arguments of an instance can be compared only once all that it reads is paired.
    for _ in 0..2 {
        rounds.by_arguments(false);
        rounds.by_weaker_evidence();
    }
    rounds.by_arguments(true);
    rounds.by_likeness(chosen);
    rounds.by_owner();
    rounds.by_arguments(true);
    rounds.open[1].retain(|at| !stack.imports(&green.block_of(*at).address));
    rounds.find_doubts();
    (rounds.twins, rounds.ambiguities)
}

impl<'a> Rounds<'a> {
    fn by_address_and_name(&mut self) {
        // The user's own `moved` block is the last word.
        let (blue, green) = (self.blue, self.green);
        let moved = BTreeSet::from_iter(
            self.addresses.iter().zip(&blue.instances).filter(|(new, old)| **new != old.address).map(|it| it.0.clone()),
        );
        self.round(|rounds, it| Some(rounds.address(it)).filter(|address| moved.contains(*address)).map(hash));
        self.round(|rounds, it| Some(hash((rounds.address(it), it.instance.name()?.to_lowercase()))));
        self.round(|rounds, it| Some(hash((it.instance.name()?.to_lowercase(), rounds.scope(it)))));
        self.round(|_, it| Some(hash(it.instance.name()?.to_lowercase())));
        // An index says nothing of what an instance is, since it shifts with the list that is counted.
        let is_index = |key: &Key| matches!(key, Key::Index(_));
        let is_indexed = |it: Candidate<'_>| {
            it.instance.keys.iter().any(is_index)
                && if it.is_blue { blue } else { green }.block_of(it.at).instances.len() > 1
        };
        self.round(|rounds, it| (!is_indexed(it)).then(|| hash(rounds.address(it))));
    }

    /// A verdict of `retire` or `new` says that the other side does not have it.
    fn close_chosen(&mut self, chosen: &BTreeMap<String, Verdict>) {
        let (blue, green) = (self.blue, self.green);
        let blocks = [blue, green].map(|side| BTreeSet::from_iter(side.blocks.iter().map(|it| it.address.as_str())));
        let [of_blue, of_green] = &mut self.open;
        for (open, side, verdict) in [(of_blue, blue, Verdict::Retire), (of_green, green, Verdict::New)] {
            // On a block that both sides have, it is for the instances that are left over.
            let is_on_both = |at: usize| blocks.iter().all(|all| all.contains(side.block_of(at).address.as_str()));
            open.retain(|at| {
                chosen_for(side, *at, chosen) != Some(verdict)
                    || is_on_both(*at) && !chosen.contains_key(&side[*at].address)
            });
        }
    }

    fn by_weaker_evidence(&mut self) {
        self.round(|rounds, it| Some(hash((it.instance.identity()?, rounds.owner(it)))));
        self.round(|rounds, it| Some(hash(rounds.address(it))));
        // Terraform itself moves an instance that gains or loses `count`.
        self.round(|rounds, it| Some(hash(rounds.address(it).trim_end_matches("[0]"))));
        self.round(|_, it| it.instance.identity().filter(|_| it.instance.role() != Some(Role::Part)).map(hash));
        // A logical ID of CloudFormation is like the name of a block.
        if self.blue.instances.iter().any(|instance| !instance.address.contains('.')) {
            self.round(|_, it| Some(hash(local_name(it.instance).replace('_', "").to_lowercase())));
        }
        self.by_owner();
    }

    fn by_owner(&mut self) {
        // An owner may itself be a part.
        for _ in 0..2 {
            self.round(|rounds, it| {
                let owner = rounds.owner(it).filter(|_| it.instance.role() == Some(Role::Part))?;
                let is_alike = it.instance.has("additive") || it.instance.has("joins");
                Some(hash((
                    owner,
                    it.instance.identity(),
                    it.instance.name(),
                    is_alike.then(|| local_name(it.instance)),
                )))
            });
        }
    }

    /// With `is_last`, what stays ambiguous is noted.
    fn by_arguments(&mut self, is_last: bool) {
        let (blue, green) = (self.blue, self.green);
        let side = Side::blue(blue);
        let digest = |side: &Side<'_>, at: usize| {
            let instance = &side.inventory[at];
            Some((catalog::family(&instance.type_name), side.digest(&instance.arguments.as_ref()?.values)?))
        };
        let mut of_blue = BTreeMap::<_, Vec<usize>>::new();
        self.open[0]
            .iter()
            .filter_map(|at| Some((digest(&side, *at)?, *at)))
            .for_each(|(key, at)| of_blue.entry(key).or_default().push(at));
        for level in self.levels() {
            let (side, mut groups) = (Side::green(green, &self.twins), BTreeMap::<_, Vec<usize>>::new());
            level
                .iter()
                .filter_map(|at| Some((digest(&side, *at)?, *at)))
                .for_each(|(key, at)| groups.entry(key).or_default().push(at));
            let mut groups =
                Vec::from_iter(groups.into_iter().filter_map(|(key, green)| Some([of_blue.get(&key)?.clone(), green])));
            groups.extend(self.equal_to_recorded(&level));
            groups.into_iter().for_each(|group| self.pair_equal(group, is_last));
        }
    }

    /// Green's open instances, each after all that it reads.
    fn levels(&self) -> Vec<Vec<usize>> {
        let (mut depths, mut levels) = (BTreeMap::new(), BTreeMap::<usize, Vec<usize>>::new());
        for at in self.green.in_order().filter(|at| self.open[1].contains(at) && !self.open[0].is_empty()) {
            let read = self.green[at].needs.iter().filter(|need| need.reading >= Reading::Stable);
            let depth = read.filter_map(|need| depths.get(&need.instance)).max().map_or(0, |depth| depth + 1);
            depths.insert(at, depth);
            levels.entry(depth).or_default().push(at);
        }
        levels.into_values().collect()
    }

    /// Where blue is known only by its state, green's known arguments are looked up among the attributes.
    fn equal_to_recorded(&self, level: &[usize]) -> Vec<Group> {
        let (blue, comparison) = (self.blue, Comparison::new(self.blue, self.green, &self.twins));
        if blue.instances.first().is_none_or(|first| first.arguments.is_some()) {
            return Vec::new();
        }
        let is_plain = |value: &Value| value.is_known() && value.items().is_err();
        let mut shapes = BTreeMap::<_, BTreeMap<Vec<Option<u64>>, Group>>::new();
        for at in level {
            let entries = self.green[*at].arguments.iter().flat_map(|it| it.values.entries()).flatten();
            let known = entries.map(|(name, it)| (name, comparison.resolved(it))).filter(|(_, it)| is_plain(it));
            let (names, digests): (Vec<_>, _) = known.map(|(name, it)| (name, comparison.blue.digest(&it))).unzip();
            if !names.is_empty() {
                let shape = shapes.entry((catalog::family(&self.green[*at].type_name), names)).or_default();
                shape.entry(digests).or_default()[1].push(*at);
            }
        }
        for ((family, names), groups) in shapes.iter_mut().take(MOST_COMPARED) {
            for at in self.open[0].iter().filter(|at| catalog::family(&blue[**at].type_name) == *family) {
                let digest =
                    |name: &&std::rc::Rc<str>| comparison.blue.digest(&blue[*at].object()?.values.get(name).ok()??);
                groups
                    .get_mut(&Vec::from_iter(names.iter().map(digest)))
                    .into_iter()
                    .for_each(|group| group[0].push(*at));
            }
        }
        shapes.into_values().flat_map(BTreeMap::into_values).collect()
    }

    /// Among instances with equal arguments, only their addresses can say which is which.
    fn pair_equal(&mut self, group: Group, is_last: bool) {
        let hints: [fn(&Self, Candidate<'a>) -> Option<u64>; 5] = [
            |rounds, it| Some(hash(rounds.address(it))),
            |_, it| Some(hash((local_name(it.instance), it.instance.keys.last()?.to_string()))),
            |_, it| Some(hash(label(it.instance))),
            |_, it| Some(hash(String::from_iter(it.instance.keys.iter().map(ToString::to_string)))),
            |_, _| Some(0),
        ];
        hints.into_iter().for_each(|hint| self.round_among(&group, hint));
        let [blue, green] = self.still_open(&group);
        let is_near = |at: &usize| green.first().is_some_and(|green| self.are_near(*at, *green));
        if is_last && blue.iter().any(is_near) {
            self.note(blue, green, Cause::Equal);
        }
    }

    /// What is left of a type. A guess is harmless only where nothing is lost with either answer.
    fn by_likeness(&mut self, chosen: &BTreeMap<String, Verdict>) {
        let is_disposable =
            |it: &Instance| matches!(it.role(), Some(Role::Compute | Role::Support)) && !it.has("disks");
        for [blue, green] in
            self.groups(&self.all_open(), |_, it| (it.instance.role() != Some(Role::Part)).then_some(0))
        {
            if blue.len().max(green.len()) > MOST_COMPARED {
                let is_unnamed = |at: &usize| !is_disposable(&self.green[*at]) && self.green[*at].name().is_none();
                green.iter().any(is_unnamed).then(|| self.note(blue, green, Cause::Similar));
                continue;
            }
            let all = blue.iter().flat_map(|blue| green.iter().map(|green| (*blue, *green)));
            let alike = Vec::from_iter(
                all.filter(|(blue, green)| self.are_near(*blue, *green) && self.are_alike(*blue, *green)),
            );
            for (old, new) in &alike {
                let rivals = Vec::from_iter(alike.iter().filter(|(blue, green)| blue == old || green == new));
                let (instance, is_last) = (&self.green[*new], blue.len() == 1 && green.len() == 1);
                let is_said = [chosen_for(self.blue, *old, chosen), chosen_for(self.green, *new, chosen)]
                    .iter()
                    .any(|it| matches!(it, Some(Verdict::Share | Verdict::Duplicate | Verdict::Copy)));
                // A template tells too few arguments to expect more than that it is the last of its type.
                let is_sure_enough = is_last && !self.blue[*old].address.contains('.') && !instance.may_hold_data();
                if rivals.len() == 1 && (is_disposable(instance) || is_said || is_sure_enough) {
                    self.join(*old, *new);
                } else if !is_disposable(instance) {
                    self.note(
                        rivals.iter().map(|it| it.0).collect(),
                        rivals.iter().map(|it| it.1).collect(),
                        Cause::Similar,
                    );
                }
            }
        }
    }

    /// They have no different names, and at least half of their arguments agree.
    fn are_alike(&self, blue: usize, green: usize) -> bool {
        let (old, new) = (&self.blue[blue], &self.green[green]);
        let names = [old, new].map(|it| it.name().or_else(|| it.identity()));
        let is_named_by_provider = old.arguments.is_none() && !old.address.contains('.');
        if names.iter().all(Option::is_some)
            || new.may_hold_data()
                && names.iter().any(Option::is_some)
                && !is_named_by_provider
                && new
                    .setting("name")
                    .is_some_and(|name| old.configured(name).is_empty() != new.configured(name).is_empty())
        {
            return false;
        }
        let differences = Comparison::new(self.blue, self.green, &self.twins).differences(blue, green);
        let differing = BTreeSet::from_iter(
            differences.iter().filter(|it| it.is_certain).filter_map(|it| it.path.split('.').next()),
        );
        let arguments = [old, new].into_iter().flat_map(|it| &it.arguments).flat_map(|it| it.values.entries());
        2 * differing.len() <= BTreeSet::from_iter(arguments.flat_map(|it| it.keys())).len()
    }

    /// Instances that would be paired if their place, or blue's type, were known.
    fn find_doubts(&mut self) {
        let by_name = self.groups(&self.all_open(), |_, it| it.instance.name().map(hash));
        let by_address = self.groups(&self.all_open(), |rounds, it| Some(hash(rounds.address(it))));
        for [blue, green] in by_name.into_iter().chain(by_address) {
            let distance =
                blue.first().zip(green.first()).map(|(a, b)| self.blue[*a].place.distance(&self.green[*b].place));
            if let Some(Distance::Unsure(part)) = distance {
                self.note(blue, green, Cause::Place(part));
            }
        }
        for [blue, green] in self.groups(&self.all_open(), |rounds, it| Some(hash(without_keys(rounds.address(it))))) {
            if blue
                .iter()
                .map(|at| &self.blue[*at])
                .chain(green.iter().map(|at| &self.green[*at]))
                .any(|it| it.keys.contains(&Key::Unknown))
            {
                self.note(blue, green, Cause::UnknownKeys);
            }
        }
        let [blue, green] = self.all_open();
        for at in blue.into_iter().filter(|at| self.blue[*at].type_name.contains("::")) {
            let is_possible = |other: &&usize| may_be(&self.blue[at].type_name, &self.green[**other].type_name);
            self.note(vec![at], green.iter().filter(is_possible).copied().collect(), Cause::UnknownType);
        }
        let (open, mut seen) = (&self.open, BTreeSet::new());
        self.ambiguities.retain_mut(|it| {
            for (all, open) in [&mut it.blue, &mut it.green].into_iter().zip(open) {
                *all = BTreeSet::from_iter(all.iter().copied().filter(|at| open.contains(at))).into_iter().collect();
            }
            !it.blue.is_empty() && it.green.iter().filter(|at| seen.insert(**at)).count() > 0
        });
    }
}

/// How a round works.
impl<'a> Rounds<'a> {
    fn round(&mut self, key: impl Fn(&Self, Candidate<'a>) -> Option<u64>) {
        self.round_among(&self.all_open(), key);
    }

    fn round_among(&mut self, group: &Group, key: impl Fn(&Self, Candidate<'a>) -> Option<u64>) {
        for [blue, green] in self.groups(&self.still_open(group), key) {
            let (blue, green) = (by_place(self.blue, &blue), by_place(self.green, &green));
            let near = |place: &Place, others: &BTreeMap<&Place, Vec<usize>>| {
                let mut near =
                    others.iter().filter(|(other, _)| place.distance(other) == Distance::Same).flat_map(|it| it.1);
                near.next().copied().filter(|_| near.next().is_none())
            };
            for new in green
                .keys()
                .filter_map(|place| near(place, &blue))
                .filter_map(|old| Some((old, near(&self.blue[old].place, &green)?)))
                .collect::<Vec<_>>()
            {
                if self.are_near(new.0, new.1) {
                    self.join(new.0, new.1);
                }
            }
        }
    }

    /// Those with an instance on each side.
    fn groups(&self, [blue, green]: &Group, key: impl Fn(&Self, Candidate<'a>) -> Option<u64>) -> Vec<Group> {
        let mut groups = BTreeMap::<_, Group>::new();
        for (is_blue, inventory, all) in [(true, self.blue, blue), (false, self.green, green)] {
            for at in all.iter().copied().filter(|_| !blue.is_empty() && !green.is_empty()) {
                let Some(key) = key(self, Candidate { is_blue, at, instance: &inventory[at] }) else { continue };
                let [blue, green] = groups.entry((catalog::family(&inventory[at].type_name), key)).or_default();
                if is_blue { blue } else { green }.push(at);
            }
        }
        groups.into_values().filter(|group| group.iter().all(|side| !side.is_empty())).collect()
    }

    fn all_open(&self) -> Group {
        self.open.each_ref().map(|open| open.iter().copied().collect())
    }

    fn still_open(&self, [blue, green]: &Group) -> Group {
        let [of_blue, of_green] = &self.open;
        [(blue, of_blue), (green, of_green)]
            .map(|(all, open)| all.iter().copied().filter(|at| open.contains(at)).collect())
    }

    fn join(&mut self, blue: usize, green: usize) {
        self.twins.get_mut(green).into_iter().for_each(|twin| *twin = Some(blue));
        self.open[0].remove(&blue);
        self.open[1].remove(&green);
    }

    fn note(&mut self, blue: Vec<usize>, green: Vec<usize>, cause: Cause) {
        self.ambiguities.push(Ambiguity { blue, green, cause });
    }

    fn address(&self, it: Candidate<'a>) -> &str {
        self.addresses.get(it.at).filter(|_| it.is_blue).unwrap_or(&it.instance.address)
    }

    /// The instance of blue that owns it.
    fn owner(&self, it: Candidate<'_>) -> Option<usize> {
        if it.is_blue { self.blue.owner(it.at) } else { *self.twins.get(self.green.owner(it.at)?)? }
    }

    fn are_near(&self, blue: usize, green: usize) -> bool {
        let (old, new) = (&self.blue[blue], &self.green[green]);
        let has_unknown_keys = |it: &Instance| it.keys.contains(&Key::Unknown);
        old.place.distance(&new.place) == Distance::Same
            && has_unknown_keys(old) == has_unknown_keys(new)
            && !self.have_other_scopes(blue, green)
    }

    /// The namespace, server or zone in which its name holds: by the name of that, or as it is written.
    fn scope(&self, it: Candidate<'_>) -> Option<(bool, String)> {
        let (inventory, argument) = (if it.is_blue { self.blue } else { self.green }, it.instance.setting("scope")?);
        let around =
            it.instance.inputs().find(|need| &*need.argument == argument).map(|need| &inventory[need.instance]);
        match around.and_then(|around| around.name().or_else(|| around.identity())) {
            Some(name) => Some((false, name)),
            None => Some((argument.ends_with("_id"), it.instance.text(argument)?)),
        }
    }

    fn have_other_scopes(&self, blue: usize, green: usize) -> bool {
        let old = self.scope(Candidate { is_blue: true, at: blue, instance: &self.blue[blue] });
        let new = self.scope(Candidate { is_blue: false, at: green, instance: &self.green[green] });
        // An ID cannot be compared with a name.
        old.zip(new).is_some_and(|(old, new)| old.0 == new.0 && old.1 != new.1)
    }
}

fn by_place<'a>(inventory: &'a Inventory, all: &[usize]) -> BTreeMap<&'a Place, Vec<usize>> {
    let mut places = BTreeMap::<_, Vec<usize>>::new();
    all.iter().for_each(|at| places.entry(&*inventory[*at].place).or_default().push(*at));
    places
}

/// `web` of `module.a.aws_instance.web["x"]`.
fn local_name(instance: &Instance) -> &str {
    let key = instance.keys.last().map(ToString::to_string).unwrap_or_default();
    instance.address.strip_suffix(&key).unwrap_or(&instance.address).rsplit('.').next().unwrap_or_default()
}

/// The word of its address that tells most: a key, or else its module's name, or else its own.
fn label(instance: &Instance) -> &str {
    let key = instance.keys.iter().rev().find_map(|key| if let Key::Name(name) = key { Some(&**name) } else { None });
    let module = || instance.address.rsplit_once("module.")?.1.split(['.', '[']).next();
    key.or_else(module).unwrap_or_else(|| local_name(instance))
}
