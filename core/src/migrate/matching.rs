//! Finds which of blue's resources each of green's stands for.

use std::collections::{BTreeMap, BTreeSet};

use petgraph::unionfind::UnionFind;

use super::inventory::{Instance, Inventory, Resource};
use super::moves::Moves;
use super::verdicts::Verdict;
use crate::catalog::{self, Role};

pub struct Matching<'a> {
    pub blue: &'a Inventory,
    pub green: &'a Inventory,
    pub entries: Vec<Entry>,
    /// The entry of each of blue's resources, and then of each of green's.
    entry_of: Vec<usize>,
    /// Blue's instance, by green's.
    twins: BTreeMap<Place, Place>,
    paired: BTreeSet<Place>,
    /// The addresses of blue's instances that green takes over.
    taken: BTreeSet<&'a str>,
}

/// Blocks that have instances in common, and so share one verdict. Mostly it is one block of each side.
#[derive(Default)]
pub struct Entry {
    pub blue: Vec<usize>,
    pub green: Vec<usize>,
    pub verdict: Verdict,
    pub reason: String,
    pub is_chosen: bool,
}

/// A resource, and which of its instances.
type Place = (usize, usize);

/// An instance, with what is around it.
#[derive(Clone, Copy)]
struct Candidate<'a> {
    is_blue: bool,
    place: Place,
    resource: &'a Resource,
    instance: &'a Instance,
}

impl<'a> Matching<'a> {
    pub fn new(blue: &'a Inventory, green: &'a Inventory, moves: &Moves) -> Self {
        let (entries, entry_of, twins, paired, taken) = Default::default();
        let mut matching = Self { blue, green, entries, entry_of, twins, paired, taken };
        let address = |it: Candidate<'_>| {
            if it.is_blue { moves.follow(&it.instance.address) } else { it.instance.address.clone() }
        };
        matching
            .pair(|_, it| Some(format!("{} {:?}", address(it), it.instance.name().map(|name| name.to_lowercase()))));
        matching.pair(|_, it| Some(it.instance.name()?.to_lowercase()));
        matching.pair(|_, it| Some(address(it)));
        matching.pair(|_, it| identity(it.instance));
        // A logical ID of CloudFormation is like the name of a block.
        let is_template = blue.resources.iter().any(|resource| !resource.address.contains('.'));
        let word = |it: Candidate<'_>| Some(it.instance.address.rsplit('.').next()?.replace('_', "").to_lowercase());
        matching.pair(|_, it| word(it).filter(|_| is_template));
        // An owner may be matched only by the round before.
        for _ in 0..2 {
            matching.pair(|matching, it| Some(format!("{} {:?}", matching.owner_name(it)?, identity(it.instance))));
            matching.pair_lone_ones();
        }
        matching.group(moves);
        let counterparts = green.indices().flat_map(|at| matching.counterparts(at));
        matching.taken = counterparts.map(|(_, instance)| instance.address.as_str()).collect();
        matching
    }

    /// Pairs the instances of a type whose key no other has.
    fn pair(&mut self, key: impl Fn(&Self, Candidate<'a>) -> Option<String>) {
        for (blue, green) in self.alike(key) {
            self.twins.insert(green.place, blue.place);
            self.paired.insert(blue.place);
        }
    }

    /// The last of a type on each side, unless both are known to be different things.
    fn pair_lone_ones(&mut self) {
        let is_named = |it: Candidate<'_>| it.instance.name().or(identity(it.instance)).is_some();
        let has_twin_block = |matching: &Self, it: Candidate<'_>| {
            let mut places = (0..it.resource.instances.len()).map(|at| (it.place.0, at));
            places.any(
                |place| if it.is_blue { matching.paired.contains(&place) } else { matching.twins.contains_key(&place) },
            )
        };
        for (blue, green) in self.alike(|_, it| (!it.resource.is_module()).then(String::new)) {
            let is_replaceable = matches!(green.resource.role(), Some(Role::Compute | Role::Support));
            let needs_proof = matches!(green.resource.role(), Some(Role::Part | Role::Data) | None);
            let is_free = !has_twin_block(self, blue) && !has_twin_block(self, green);
            if is_free && !needs_proof && (is_replaceable || !is_named(blue) || !is_named(green)) {
                self.twins.insert(green.place, blue.place);
                self.paired.insert(blue.place);
            }
        }
    }

    fn alike(&self, key: impl Fn(&Self, Candidate<'a>) -> Option<String>) -> Vec<(Candidate<'a>, Candidate<'a>)> {
        let mut groups: BTreeMap<(String, String), Vec<Candidate<'a>>> = BTreeMap::new();
        for (is_blue, inventory) in [(true, self.blue), (false, self.green)] {
            for (at, resource) in inventory.resources.iter().enumerate().filter(|(_, it)| !it.is_module()) {
                for (place, instance) in (0..).map(|number| (at, number)).zip(&resource.instances) {
                    let it = Candidate { is_blue, place, resource, instance };
                    let is_taken = if is_blue { self.paired.contains(&place) } else { self.twins.contains_key(&place) };
                    if let Some(key) = (!is_taken).then(|| key(self, it)).flatten() {
                        groups.entry((catalog::family(&resource.type_name), key)).or_default().push(it);
                    }
                }
            }
        }
        let pair = |group: Vec<Candidate<'a>>| match *group {
            [blue, green] if blue.is_blue && !green.is_blue && !self.lie_apart(blue, green) => Some((blue, green)),
            _ => None,
        };
        groups.into_values().filter_map(pair).collect()
    }

    /// Whether they are known to be in different namespaces, servers or zones.
    fn lie_apart(&self, blue: Candidate<'_>, green: Candidate<'_>) -> bool {
        let Some(argument) = green.resource.setting("scope") else { return false };
        let name = |it: Candidate<'_>, inventory: &Inventory| {
            let around = it.resource.needs.iter().find(|need| need.argument.as_deref() == Some(argument));
            match around.map(|need| inventory[need.resource].instances.as_slice()) {
                Some([only]) => only.name().or_else(|| identity(only)),
                _ => it.instance.text(argument),
            }
        };
        // An ID cannot be compared with a name.
        let has_needs =
            |it: Candidate<'_>| it.resource.needs.iter().any(|need| need.argument.as_deref() == Some(argument));
        let is_comparable = has_needs(blue) == has_needs(green) || !argument.ends_with("_id");
        is_comparable && name(blue, self.blue).zip(name(green, self.green)).is_some_and(|(one, other)| one != other)
    }

    /// The address in blue of a part's owner.
    fn owner_name(&self, part: Candidate<'_>) -> Option<&str> {
        let inventory = if part.is_blue { self.blue } else { self.green };
        let owner = inventory.owner(part.place.0).filter(|_| part.resource.role() == Some(Role::Part))?;
        // Parts that are repeated along with their owner have its keys.
        let (owners, is_own) = (&inventory[owner].instances, |it: &Instance| it.keys == part.instance.keys);
        let beside = owners.get(part.place.1).is_some_and(is_own).then_some(part.place.1);
        let at = beside.or_else(|| owners.iter().position(is_own)).unwrap_or_default();
        let (resource, at) = if part.is_blue { (owner, at) } else { *self.twins.get(&(owner, at))? };
        Some(&self.blue[resource].instances.get(at)?.address)
    }

    fn group(&mut self, moves: &Moves) {
        let (blue, green, offset) = (self.blue, self.green, self.blue.resources.len());
        let mut sets = UnionFind::new(offset + green.resources.len());
        let (mut blue_blocks, mut green_blocks) = (BTreeSet::new(), BTreeSet::new());
        for ((green, _), (blue, _)) in &self.twins {
            sets.union(*blue, offset + green);
            blue_blocks.insert(*blue);
            green_blocks.insert(*green);
        }
        // Blocks of one address belong together even where their instances are not known.
        let free = blue.indices().filter(|at| !blue_blocks.contains(at));
        let by_address: BTreeMap<String, usize> = free.map(|at| (moves.follow_block(&blue[at].address), at)).collect();
        for at in green.indices().filter(|at| !green_blocks.contains(at)) {
            by_address.get(&green[at].address).map(|twin| sets.union(*twin, offset + at));
        }
        let mut numbers = BTreeMap::new();
        self.entry_of = vec![0; sets.len()];
        for member in (offset..sets.len()).chain(0..offset) {
            let number = *numbers.entry(sets.find_mut(member)).or_insert(self.entries.len());
            self.entries.resize_with(self.entries.len().max(number + 1), Entry::default);
            if let Some((entry, slot)) = self.entries.get_mut(number).zip(self.entry_of.get_mut(member)) {
                *slot = number;
                if member < offset { entry.blue.push(member) } else { entry.green.push(member - offset) }
            }
        }
    }

    pub fn position_of_blue(&self, resource: usize) -> usize {
        self.entry_of.get(resource).copied().unwrap_or_default()
    }

    pub fn position_of_green(&self, resource: usize) -> usize {
        self.position_of_blue(self.blue.resources.len() + resource)
    }

    pub fn of_blue(&self, resource: usize) -> &Entry {
        &self[self.position_of_blue(resource)]
    }

    pub fn of_green(&self, resource: usize) -> &Entry {
        &self[self.position_of_green(resource)]
    }

    pub fn is_shared(&self, green: usize) -> bool {
        self.of_green(green).verdict == Verdict::Share
    }

    pub fn shared(&self) -> impl Iterator<Item = usize> {
        self.green.indices().filter(|at| self.is_shared(*at))
    }

    /// The resources that green makes for itself.
    pub fn own(&self) -> impl Iterator<Item = usize> {
        self.green.indices().filter(|at| !self.is_shared(*at))
    }

    /// Green's if there is one.
    pub fn first(&self, entry: &Entry) -> Option<&'a Resource> {
        let (blue, green) = (self.blue, self.green);
        entry.green.first().map(|at| &green[*at]).or(entry.blue.first().map(|at| &blue[*at]))
    }

    pub fn twin(&self, green: usize, instance: usize) -> Option<&'a Instance> {
        let (resource, at) = *self.twins.get(&(green, instance))?;
        self.blue.resources.get(resource)?.instances.get(at)
    }

    /// The instances of blue that a block of green can take over, each with its address in green.
    pub fn counterparts(&self, green: usize) -> Vec<(String, &'a Instance)> {
        let (block, blue) = (&self.green[green], self.blue);
        if block.is_counted {
            let twin = |(at, instance): (usize, &Instance)| Some((instance.address.clone(), self.twin(green, at)?));
            return block.instances.iter().enumerate().filter_map(twin).collect();
        }
        // The same block is taken to make the same instances.
        let same = self
            .of_green(green)
            .blue
            .iter()
            .map(|at| &blue[*at])
            .filter(|it| it.is_counted && it.address == block.address);
        same.flat_map(|it| &it.instances).map(|instance| (instance.address.clone(), instance)).collect()
    }

    /// Whether each instance is known to have the name of its twin, or to leave that to the provider.
    pub fn has_same_names(&self, green: usize) -> bool {
        let block = &self.green[green];
        let is_same = |(at, own): (usize, &Instance)| {
            let is_set = block.setting("name").is_some_and(|name| own.attributes.contains_key(name));
            !is_set || own.name().is_some() && self.twin(green, at).is_none_or(|twin| twin.name() == own.name())
        };
        block.instances.iter().enumerate().all(is_same)
    }

    /// The instances of a blue block that no block of green takes over.
    pub fn left_over(&self, blue: usize) -> Vec<&'a Instance> {
        let inventory = self.blue;
        inventory[blue].instances.iter().filter(|instance| !self.taken.contains(instance.address.as_str())).collect()
    }
}

impl std::ops::Index<usize> for Matching<'_> {
    type Output = Entry;

    #[expect(clippy::indexing_slicing, reason = "every resource is given an entry")]
    fn index(&self, entry: usize) -> &Entry {
        &self.entries[entry]
    }
}

/// What tells it from others of its type, where that is not a unique name.
fn identity(instance: &Instance) -> Option<String> {
    let word = |attribute| Some(instance.text(attribute)?.trim_end_matches('.').to_lowercase());
    let words: Vec<String> = instance.info()?.list("match").map(word).collect::<Option<_>>()?;
    Some(words.join(" ")).filter(|words| !words.is_empty())
}
