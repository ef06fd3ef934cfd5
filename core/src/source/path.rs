//! Paths inside a [`Workspace`](super::Workspace): parts joined by `/`, with no `.` or `..`. The top is `""`.

/// Follows `relative` from `folder`. The result is `None` if that leaves the workspace.
pub fn resolve(folder: &str, relative: &str) -> Option<String> {
    let mut resolved: Vec<&str> = parts(folder).collect();
    for part in relative.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => drop(resolved.pop()?),
            name => resolved.push(name),
        }
    }
    Some(resolved.join("/"))
}

/// The relative path from one folder to another. It is `.` if they are the same.
pub fn relative(from: &str, to: &str) -> String {
    let shared = parts(from).zip(parts(to)).take_while(|(left, right)| left == right).count();
    let way: Vec<&str> = parts(from).skip(shared).map(|_| "..").chain(parts(to).skip(shared)).collect();
    if way.is_empty() { ".".to_owned() } else { way.join("/") }
}

/// The folder itself, and then each folder above it.
pub fn ancestors(folder: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder), |folder| (!folder.is_empty()).then(|| parent(folder)))
}

pub fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() || name.is_empty() { format!("{folder}{name}") } else { format!("{folder}/{name}") }
}

pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// The part of `path` below `folder`, if it lies there. A folder lies in itself.
pub fn below<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    match path.strip_prefix(folder)? {
        rest if folder.is_empty() || rest.is_empty() => Some(rest),
        rest => rest.strip_prefix('/'),
    }
}

pub fn parts(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.split('/').filter(|part| !part.is_empty())
}

/// These files, and then each with its extension in upper case, as some editors on Windows save it.
pub fn in_either_case<const COUNT: usize>(files: [String; COUNT]) -> impl Iterator<Item = String> {
    let upper = |file: String| {
        let (stem, extension) = file.rsplit_once('.').filter(|(_, extension)| !extension.contains('/'))?;
        Some(format!("{stem}.{}", extension.to_uppercase()))
    };
    files.clone().into_iter().chain(files.into_iter().filter_map(upper))
}

/// Whether this is one part of a path, and so cannot lead out of the folder that it is joined to.
pub fn is_name(text: &str) -> bool {
    !matches!(text, "" | "." | "..") && !text.contains(['/', '\\', '\0'])
}
