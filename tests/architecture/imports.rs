//! Finds which files of a crate each file imports from. A re-export is followed to the file that defines the item.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Attribute, Item, UseTree};

/// Such as `["graph", "picture"]`. The crate's root is empty.
pub type ModulePath = Vec<String>;

/// For each file, the other files that it imports from, and the names that it takes from each.
pub type Imports = BTreeMap<ModulePath, BTreeMap<ModulePath, BTreeSet<String>>>;

#[derive(Default)]
struct Module {
    /// Each name that a `use` brings in, with its path.
    uses: BTreeMap<String, Vec<String>>,
    /// The paths that the code mentions, and those of its private `use` items.
    paths: BTreeSet<Vec<String>>,
}

/// Every path in the crate's code, as it is written.
pub fn mentioned_paths(root_file: &Path) -> Vec<Vec<String>> {
    let modules = read_crate(root_file).into_values();
    modules.flat_map(|module| module.paths.into_iter().chain(module.uses.into_values())).collect()
}

pub fn of_crate(root_file: &Path) -> Imports {
    let modules = read_crate(root_file);
    let imports_of = |(from, module): (&ModulePath, &Module)| {
        let mut imports: BTreeMap<ModulePath, BTreeSet<String>> = BTreeMap::new();
        for (to, name) in module.paths.iter().filter_map(|path| resolve(&modules, from, path, 0)) {
            if to != *from {
                imports.entry(to).or_default().insert(name);
            }
        }
        (from.clone(), imports)
    };
    modules.iter().map(imports_of).collect()
}

fn read_crate(root_file: &Path) -> BTreeMap<ModulePath, Module> {
    let mut modules = BTreeMap::new();
    read(root_file, root_file.parent().unwrap(), Vec::new(), &mut modules);
    modules
}

fn read(file: &Path, folder: &Path, place: ModulePath, modules: &mut BTreeMap<ModulePath, Module>) {
    let syntax = syn::parse_file(&fs::read_to_string(file).unwrap()).unwrap();
    let mut module = Module::default();
    for item in syntax.items {
        match item {
            Item::Mod(child) if is_for_tests(&child.attrs) => {}
            Item::Mod(child) if child.content.is_none() => {
                let name = child.ident.to_string();
                let own_file = Some(folder.join(format!("{name}.rs"))).filter(|file| file.exists());
                let child_file = own_file.unwrap_or_else(|| folder.join(&name).join("mod.rs"));
                read(&child_file, &folder.join(&name), [place.clone(), vec![name]].concat(), modules);
            }
            Item::Use(import) => {
                let mut uses = Vec::new();
                flatten(&import.tree, Vec::new(), &mut uses);
                // A trait is used without being named. A re-export counts only if the file names it too.
                if matches!(import.vis, syn::Visibility::Inherited) {
                    module.paths.extend(uses.iter().map(|(_, path)| path.clone()));
                }
                module.uses.extend(uses);
            }
            other => collect_paths(other.to_token_stream(), &mut module.paths),
        }
    }
    modules.insert(place, module);
}

fn is_for_tests(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|attribute| attribute.meta.to_token_stream().to_string() == "cfg (test)")
}

fn flatten(tree: &UseTree, mut path: Vec<String>, uses: &mut Vec<(String, Vec<String>)>) {
    match tree {
        UseTree::Path(step) => flatten(&step.tree, [path, vec![step.ident.to_string()]].concat(), uses),
        UseTree::Group(group) => group.items.iter().for_each(|item| flatten(item, path.clone(), uses)),
        UseTree::Name(name) => {
            path.extend(Some(name.ident.to_string()).filter(|name| name != "self"));
            uses.push((path.last().unwrap().clone(), path));
        }
        UseTree::Rename(rename) => {
            path.extend(Some(rename.ident.to_string()).filter(|name| name != "self"));
            uses.push((rename.rename.to_string(), path));
        }
        UseTree::Glob(_) => uses.push((format!("{}::*", path.join("::")), [path, vec!["*".to_owned()]].concat())),
    }
}

/// It reads tokens, so that paths inside macros are found too. Fields and methods are left out.
fn collect_paths(tokens: TokenStream, paths: &mut BTreeSet<Vec<String>>) {
    let (mut path, mut punctuation) = (Vec::new(), String::new());
    for token in tokens {
        match token {
            TokenTree::Punct(mark) => punctuation.push(mark.as_char()),
            TokenTree::Ident(name) => {
                if punctuation != "::" {
                    paths.insert(std::mem::take(&mut path));
                }
                path.extend((punctuation != ".").then(|| name.to_string()));
                punctuation.clear();
            }
            other => {
                paths.insert(std::mem::take(&mut path));
                punctuation.clear();
                if let TokenTree::Group(group) = other {
                    collect_paths(group.stream(), paths);
                }
            }
        }
    }
    paths.insert(path);
}

/// The module that defines the item, and the item's name. `None` for a module, and for what is outside the crate.
fn resolve(
    modules: &BTreeMap<ModulePath, Module>,
    from: &ModulePath,
    path: &[String],
    depth: usize,
) -> Option<(ModulePath, String)> {
    let (first, rest) = path.split_first().filter(|_| depth < 32)?;
    let child = [from.clone(), vec![first.clone()]].concat();
    match (first.as_str(), modules[from].uses.get(first)) {
        ("crate", _) => resolve(modules, &Vec::new(), rest, depth + 1),
        ("self", _) => resolve(modules, from, rest, depth + 1),
        ("super", _) => resolve(modules, &from.split_last()?.1.to_vec(), rest, depth + 1),
        _ if !rest.is_empty() && modules.contains_key(&child) => resolve(modules, &child, rest, depth + 1),
        (_, Some(target)) => resolve(modules, from, &[target, rest].concat(), depth + 1),
        _ if modules.contains_key(&child) || !rest.is_empty() && first.starts_with(char::is_lowercase) => None,
        _ => Some((from.clone(), first.clone())),
    }
}
