//! The first picture of a large graph.

use twinform_core::internals::graph::{Flow, Graph, Item, Memory, Picture, View};

use super::{graph_of, picture, resources};
use crate::module::Module;

fn fan(size: usize) -> String {
    resources(&(0..size).fold("root".to_owned(), |lines, index| format!("{lines}; r{index}: root")))
}

fn nested() -> Graph {
    let call = |name: &str| format!("module \"{name}\" {{ source = \"./m\" }}\n");
    Module::of(&[("main.tf", call("a") + &call("b")), ("m/main.tf", fan(30))]).graph()
}

fn items(picture: &Picture) -> Vec<Item> {
    picture.draw(&mut Memory::default()).1
}

#[test]
fn a_long_row_of_siblings_is_wrapped() {
    for flow in [Flow::Right, Flow::Down] {
        let items = items(&picture(graph_of(&fan(100)), &View { flow: Some(flow), ..View::default() }));
        assert!(
            items.iter().all(|item| item.area.x.max(item.area.y) < 2_500.0 && item.area.x.min(item.area.y) < 1_700.0),
            "{flow:?}"
        );
    }
}

#[test]
fn modules_are_folded_until_they_are_asked_for() {
    let count = |view: &View, words: &str| items(&Picture::with_search(nested().into(), view, words)).len();
    let mut view = View::default();
    assert_eq!([count(&view, ""), count(&view, "a.t.r12")], [2, 33]);
    assert_eq!(count(&View { focus: Some("module.a.t.r1".to_owned()), ..View::default() }, ""), 3);
    view.set_folded("module.a", false);
    assert_eq!(count(&view, ""), 33);
    view.set_folded("module.a", true);
    assert_eq!(count(&view, ""), 2);
    let folding = |address: &[&str], is_drawn| {
        View::folding(&Vec::from_iter(address.iter().map(|module| (*module).to_owned())), is_drawn)
    };
    assert_eq!(
        [folding(&["none"], true), folding(&[], false), folding(&["module.a"], true)].map(|view| count(&view, "")),
        [64, 64, 33]
    );
}

#[test]
fn a_single_module_is_not_folded() {
    let graph = Module::of(&[("main.tf", "module \"a\" { source = \"./m\" }"), ("m/main.tf", &fan(50))]).graph();
    assert_eq!(items(&picture(graph, &View::default())).len(), 52);
}

#[test]
fn the_type_comes_first_if_the_name_is_generic() {
    let dot = picture(graph_of(&resources("this; main; web")), &View::default()).dot();
    assert!([r#""t\nthis""#, r#""t\nmain""#, r#""web\nt""#].iter().all(|label| dot.contains(label)), "{dot}");
}
