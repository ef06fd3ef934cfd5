//! Properties of the layout, checked on random stacks with nested modules and cycles.

use fastrand::Rng;
use twinform_core::internals::graph::{Flow, Item, Memory, Rectangle, View};

use super::{graph_of, picture, resources};
use crate::module::Module;

const SEEDS: u64 = 60;
const FLOWS: [Flow; 2] = [Flow::Right, Flow::Down];

#[test]
fn nodes_never_overlap_and_lie_in_their_boxes() {
    // All seeds share this memory, so each picture is also drawn after a very different one.
    let mut memory = Memory::default();
    for seed in 0..SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let view = View {
            instances: rng.bool(),
            values: rng.bool(),
            all_edges: rng.bool(),
            flow: Some(FLOWS[seed as usize / 10 % 2]),
            ..View::default()
        };
        let picture = picture(random_stack(rng).graph(), &view);
        for (_, items) in [picture.draw(&mut Memory::default()), picture.draw(&mut memory)] {
            for (index, outer) in items.iter().enumerate() {
                for inner in &items[index + 1..] {
                    let is_member =
                        inner.address.strip_prefix(&outer.address).is_some_and(|rest| rest.starts_with(['.', ' ']));
                    let is_right =
                        if is_member { encloses(outer.area, inner.area) } else { !overlap(outer.area, inner.area) };
                    assert!(is_right, "seed {seed}: {outer:?} and {inner:?}");
                }
            }
        }
    }
}

#[test]
fn a_dependency_lies_to_the_left_of_its_dependent() {
    for seed in 0..SEEDS {
        let needs = random_needs(&mut Rng::with_seed(seed));
        let items = draw(&lines(&needs), &mut Memory::default());
        let left = |index: usize| items.iter().find(|item| item.address == format!("t.r{index}")).unwrap().area.x;
        for (index, needed) in needs.iter().enumerate() {
            assert!(needed.iter().all(|other| left(*other) < left(index)), "seed {seed}: t.r{index}");
        }
    }
}

#[test]
fn typing_a_name_or_a_new_resource_moves_nothing() {
    for seed in 0..SEEDS {
        let (stack, memory) = (lines(&random_needs(&mut Rng::with_seed(seed))), &mut Memory::default());
        let areas = |items: Vec<Item>| Vec::from_iter(items.into_iter().map(|item| item.area));
        let before = areas(draw(&stack, memory));
        assert_eq!(areas(draw(&stack.replace("r1", "renamed"), memory)), before, "seed {seed}");
        let after = areas(draw(&(stack.replace("r1", "renamed") + "; new"), memory));
        assert_eq!(after[..before.len()], before, "seed {seed}");
    }
}

#[test]
fn chains_that_are_written_crosswise_do_not_cross() {
    let items = draw("a; b; c; x: c hub; y: b hub; z: a hub; hub: root; root; end: a b c", &mut Memory::default());
    let top = |name: &str| items.iter().find(|item| item.address == format!("t.{name}")).unwrap().area.y;
    assert_eq!([top("a") < top("b"), top("b") < top("c")], [top("z") < top("y"), top("y") < top("x")]);
}

#[test]
fn a_chain_flows_down_and_a_fan_flows_right_and_an_edit_keeps_the_direction() {
    let flow = |stack: &str, memory: &mut Memory| {
        picture(graph_of(&resources(stack)), &View::default()).draw(memory);
        memory.flow()
    };
    let (chain, fan, memory) = ("a; b: a; c: b; d: c", "a; b: a; c: a; d: a; e: a", &mut Memory::default());
    assert_eq!([flow(chain, memory), flow(fan, memory)], [Flow::Down; 2]);
    assert_eq!(flow(fan, &mut Memory::default()), Flow::Right);
}

fn draw(stack: &str, memory: &mut Memory) -> Vec<Item> {
    picture(graph_of(&resources(stack)), &View { flow: Some(Flow::Right), ..View::default() }).draw(memory).1
}

/// For each resource, the indexes of some earlier resources that it needs.
fn random_needs(rng: &mut Rng) -> Vec<Vec<usize>> {
    (0..rng.usize(3..30)).map(|index| (0..rng.usize(0..3).min(index)).map(|_| rng.usize(0..index)).collect()).collect()
}

fn lines(needs: &[Vec<usize>]) -> String {
    let line = |(index, needed): (usize, &Vec<usize>)| {
        needed.iter().fold(format!("r{index}:"), |line, other| format!("{line} r{other}"))
    };
    Vec::from_iter(needs.iter().enumerate().map(line)).join(";")
}

/// Three modules, each of which calls the next.
fn random_stack(rng: &mut Rng) -> Module {
    let files = ["main.tf", "m/main.tf", "m/m/main.tf"].map(|file| {
        let (size, calls) = (rng.usize(1..8), if file.starts_with("m/m/") { 0 } else { rng.usize(0..3) });
        let mut names: Vec<String> = (0..size).map(|index| format!("t.r{index}")).collect();
        names.extend((0..calls).map(|index| format!("module.m{index}[0].out")).chain(["var.in".to_owned()]));
        let mut some = || Vec::from_iter((0..rng.usize(0..3)).map(|_| rng.choice(&names).unwrap().as_str())).join(", ");
        let mut text = format!("variable \"in\" {{}}\noutput \"out\" {{ value = [{}] }}\n", some());
        for index in 0..size {
            text += &format!("resource \"t\" \"r{index}\" {{\n count = {}\n ids = [{}]\n}}\n", index % 3, some());
        }
        for index in 0..calls {
            text +=
                &format!("module \"m{index}\" {{\n source = \"./m\"\n count = {}\n in = [{}]\n}}\n", index + 1, some());
        }
        (file, text)
    });
    Module::of(&files)
}

fn encloses(outer: Rectangle, inner: Rectangle) -> bool {
    (outer.x < inner.x && inner.x + inner.width < outer.x + outer.width)
        && (outer.y < inner.y && inner.y + inner.height < outer.y + outer.height)
}

fn overlap(a: Rectangle, b: Rectangle) -> bool {
    a.x <= b.x + b.width && b.x <= a.x + a.width && a.y <= b.y + b.height && b.y <= a.y + a.height
}
