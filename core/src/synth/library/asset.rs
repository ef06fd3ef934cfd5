//! `TerraformAsset`, and the asset that holds a stack's local modules.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};

use md5::{Digest, Md5};

use super::interop::{is_truthy, object, options};
use super::{address, construct};
use crate::cdk::ASSETS_FOLDER;
use crate::source::{Code, Content, Diagnostic, EntryKind, limits, path, private};
use crate::synth::machine::{Call, Class, Found, Machine, Node, NodeKind, Outcome, Result, Value, typescript_name};

/// The prefix of the virtual folder in which a stack's local modules are gathered.
const GATHERED: &str = "<modules of ";

/// The values of `AssetType`.
const TYPES: [&str; 3] = ["FILE", "DIRECTORY", "ARCHIVE"];
const SOURCE: &str = "<source>";
const MODULES: &str = "__cdktf_module_asset";

pub fn class<'a>(m: &Machine<'a>) -> &'a Class<'a> {
    construct::subclass(m, "TerraformAsset", construct::class(m), begin, |m, this, spelled| {
        let (Some(node), name) = (this.as_node(), typescript_name(m, spelled)) else { return Ok(None) };
        Ok(match name {
            "path" => Some(m.text(place(m, node)?)),
            "fileName" => Some(file_name(node).into()),
            "assetHash" | "type" => node.settings.get(name),
            _ => None,
        })
    })
}

pub fn type_statics<'a>(_: &Machine<'a>, _: Value<'a>, name: &'a str) -> Found<'a> {
    Ok(TYPES.iter().position(|known| *known == name).map(Value::from))
}

fn type_of(node: &Node<'_>) -> &'static str {
    TYPES.get(node.settings.field("type").as_number().unwrap_or_default() as usize).copied().unwrap_or_default()
}

fn begin<'a>(m: &Machine<'a>, call: &Call<'a>) -> Outcome<'a> {
    let node = construct::begin(m, call, NodeKind::Asset)?;
    let options = options(m, call, 2)?;
    let source = m.keep(m.locate(options.field("path"))?);
    let found = m.entry_kind(source);
    if found.is_none() {
        let message = format!("The asset {} is missing, so neither its files nor its hash are known.", m.shown(source));
        let remedy = "Build it, or give it with the project, and convert again.";
        m.report(Diagnostic::warning(Code::MissingAsset, m.span.get(), message, remedy).fatal_for_deployment());
    }
    let is_file = found.map_or(path::file_name(source).contains('.'), |kind| kind == EntryKind::File);
    node.settings.set(SOURCE, source);
    node.settings.set("type", options.field("type").given().unwrap_or(usize::from(!is_file).into()));
    if found.is_some() && is_file != (type_of(node) == "FILE") {
        return Err(m.refuse(
            Code::InvalidAsset,
            format!("The asset {} does not match the asset type that the program gives it.", m.shown(source)),
        ));
    }
    let stated = Some(options.field("assetHash")).filter(|hash| is_truthy(*hash));
    node.settings.set("assetHash", stated.map_or_else(|| hash(m, node, source, type_of(node) != "ARCHIVE"), Ok)?);
    Ok(Value::Undefined)
}

fn hash<'a>(m: &Machine<'a>, node: &'a Node<'a>, source: &str, counts_folders: bool) -> Outcome<'a> {
    let (mut digest, mut folders) = (Md5::new(), vec![String::new()]);
    let is_canonical = is_truthy(node.context_value("canonicalAssetHashes"));
    for (file, bytes) in read_all(m, source)? {
        if is_canonical {
            let ancestors = file.match_indices('/').filter_map(|(end, _)| file.get(..end)).filter(|_| counts_folders);
            for folder in ancestors
                .filter(|folder| !folders.iter().any(|seen| seen == folder))
                .map(str::to_owned)
                .collect::<Vec<_>>()
            {
                digest.update(format!("D {folder}\0"));
                folders.push(folder);
            }
            digest.update(format!("F {:o} {file}\0{}\0", mode(&bytes), bytes.len()));
            let message = "With canonicalAssetHashes, an asset's path depends on its files' modes, which are guessed.";
            m.notice(Code::AssetMayDiffer, message, "If a guess is wrong, a plan shows a different path.");
        }
        digest.update(bytes);
    }
    Ok(m.text(hex::encode_upper(digest.finalize())))
}

/// Guesses a file's mode. A workspace has no modes, and a function's entry point must be executable.
fn mode(bytes: &[u8]) -> u32 {
    if bytes.starts_with(b"#!") || bytes.starts_with(b"\x7fELF") { 0o755 } else { 0o644 }
}

fn read_all<'a>(m: &Machine<'a>, source: &str) -> Result<'a, Vec<(String, Vec<u8>)>> {
    let mut room = limits::ASSET_BYTES;
    let read = |file: String| {
        let bytes = m.read_file(&path::join(source, &file), room)?;
        room = room.saturating_sub(bytes.len());
        Ok((file, bytes))
    };
    m.files_below(source)?.into_iter().map(read).collect()
}

fn file_name<'a>(node: &Node<'a>) -> &'a str {
    if type_of(node) == "ARCHIVE" { "archive.zip" } else { path::file_name(node.setting(SOURCE)) }
}

/// The asset's path, relative to the stack's folder.
fn place<'a>(m: &Machine<'a>, node: &'a Node<'a>) -> Result<'a, String> {
    let (name, hash) = (address::allocated_id(m, node)?, m.inlined_text(node.settings.field("assetHash"))?);
    let file = if type_of(node) == "DIRECTORY" { "" } else { file_name(node) };
    let place = path::resolve("", &format!("{name}/{hash}/{file}"));
    place
        .map(|place| path::join(ASSETS_FOLDER, &place))
        .ok_or_else(|| m.stop(Code::InvalidAsset, "This asset's hash leads out of its stack's folder.", "Correct it."))
}

pub fn files<'a>(m: &Machine<'a>, stack: &'a Node<'a>) -> Result<'a, BTreeMap<String, Content>> {
    let mut files = BTreeMap::new();
    for node in
        stack.walk(m, |node| node.kind != NodeKind::Stack)?.into_iter().filter(|node| node.kind == NodeKind::Asset)
    {
        m.span.set(node.span);
        let (source, place) = (node.setting(SOURCE), place(m, node)?);
        let mut own = m.files_below(source)?;
        // A module's folder may hold a state if Terraform has been run there.
        own.retain(|file| !source.contains(GATHERED) || !private::is_state_name(file) && !file.contains(".terraform/"));
        own.iter().try_for_each(|file| refuse_given(m, &path::join(source, file)))?;
        if type_of(node) == "ARCHIVE" && m.entry_kind(source).is_some() {
            let archive = archive(&read_all(m, source)?).map_err(|cause| {
                m.stop(Code::InvalidAsset, format!("This asset cannot be zipped: {cause}."), "Check its files.")
            })?;
            m.heap.count(archive.len());
            files.insert(place, Content::Bytes(archive));
            let message = "This archive has the same files as the one that the library makes, but not the same bytes.";
            m.notice(Code::AssetMayDiffer, message, "Expect one plan to update the resources that use its checksum.");
            continue;
        }
        for file in own {
            let content = m.content_of(&path::join(source, &file));
            m.heap.count(match &content {
                Content::Text(text) | Content::Copy(text) => text.len(),
                Content::Bytes(bytes) => bytes.len(),
            });
            m.has_room_for(0)?;
            files.insert(path::join(&place, &file), content);
        }
    }
    Ok(files)
}

/// Refuses to copy a file that holds a given value, because nothing in its name or content would tell Git to ignore it.
pub fn refuse_given<'a>(m: &Machine<'a>, file: &str) -> Result<'a, ()> {
    if !m.holds_given_value(file) {
        return Ok(());
    }
    let shown = m.shown(file);
    let shown = shown.split_once(">/").filter(|_| file.contains(GATHERED)).map_or(shown.as_str(), |(_, rest)| rest);
    Err(m.stop(
        Code::SecretInAsset,
        format!("The result would need a copy of {shown}, which holds secrets that the program was given."),
        "Pass them through a Terraform variable.",
    ))
}

fn archive(files: &[(String, Vec<u8>)]) -> zip::result::ZipResult<Vec<u8>> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (file, bytes) in files {
        writer.start_file(file, zip::write::SimpleFileOptions::default().unix_permissions(mode(bytes)))?;
        writer.write_all(bytes)?;
    }
    Ok(writer.finish()?.into_inner())
}

/// The `source` of a local module, from the stack's folder.
pub fn module_source<'a>(m: &Machine<'a>, stack: &'a Node<'a>, source: &'a str) -> Result<'a, &'a str> {
    let listed = stack.context_value("cdktfRelativeModules").as_list().map(|list| list.to_vec()).unwrap_or_default();
    let folders = listed.into_iter().map(|entry| m.locate(entry.field("source").given().unwrap_or(entry)));
    let (folders, own): (Vec<String>, String) = (folders.collect::<Result<_>>()?, m.locate(source.into())?);
    // Like the library, this compares the paths as text. So the common prefix is not always a parent of each folder.
    let mut common = folders.first().map_or("", String::as_str);
    while !folders.iter().all(|folder| folder.starts_with(common)) {
        common = path::parent(common);
    }
    let is_listed = folders.iter().any(|folder| path::below(&own, folder).is_some());
    let Some(rest) = path::below(&own, common).filter(|_| is_listed) else {
        return Ok(m.keep(format!("../../../{}", source.trim_start_matches("./"))));
    };
    let asset = stack
        .child(MODULES)
        .and_then(|holder| holder.child("asset"))
        .map_or_else(|| module_asset(m, stack, &folders, common), Ok)?;
    Ok(m.keep(format!("./{}", path::join(&place(m, asset)?, rest))))
}

fn module_asset<'a>(
    m: &Machine<'a>,
    stack: &'a Node<'a>,
    folders: &[String],
    common: &str,
) -> Result<'a, &'a Node<'a>> {
    let gathered = path::join(&m.context.project.folder, &format!("{GATHERED}{}>", stack.id));
    for folder in folders.iter().filter(|folder| m.entry_kind(folder).is_some()) {
        // `common` may be only a prefix of the folder's name.
        m.copy_files(folder, &path::join(&gathered, path::below(folder, common).unwrap_or_default()))?;
    }
    // A hash of the whole project would change with every synth, so no hash can match the deployed one.
    let holds_project = path::below(&m.context.project.folder, common).is_some();
    let hashed =
        if holds_project || is_truthy(stack.context_value("canonicalAssetHashes")) { &gathered } else { common };
    let hash =
        stack.context_value("cdktfStaticModuleAssetHash").given().map_or_else(|| hash(m, stack, hashed, true), Ok)?;
    m.make_folder(&gathered)?;
    let holder = construct::make(m, construct::class(m), [stack.object, MODULES.into()])?;
    let options = [("path", m.text(format!("/{gathered}"))), ("type", 1_i64.into()), ("assetHash", hash)];
    construct::make(m, class(m), [holder.object, "asset".into(), object(m, options)])
}
