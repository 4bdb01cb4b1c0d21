//! Finds modules of one crate that use each other in a circle.
//!
//! A use is a path in the code, followed through any re-exports to the file that defines its item.
//! It counts between the two modules' ancestors that are siblings, so folders are layers too.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Result, bail};

/// The names that lead from the crate's root to a module or an item.
type Names = Vec<String>;

/// Fails if the modules under a crate's `src` form a circle, and names it.
pub(super) fn check(src: &Path) -> Result<()> {
    let (mut files, mut pending) = (BTreeMap::new(), vec![src.to_owned()]);
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            fs::read_dir(path)?.try_for_each(|it| it.map(|it| pending.push(it.path())))?;
        } else if path.extension().is_some_and(|it| it == "rs") {
            let name = path.strip_prefix(src)?.with_extension("");
            let names = name.iter().map(|it| it.to_string_lossy().into_owned());
            let module = names.filter(|it| it != "mod" && it != "lib").collect();
            files.insert(module, fs::read_to_string(path)?);
        }
    }
    let Some(circle) = circle(&files) else { return Ok(()) };
    bail!("the modules of {} use each other in a circle: {circle}", src.display())
}

fn circle(files: &BTreeMap<Names, String>) -> Option<String> {
    let (mut imports, mut uses) = (BTreeMap::new(), Vec::new());
    for (module, source) in files {
        let code = code(source);
        let mentions =
            |name: &str| code.split(|it| !is_in_name(it)).filter(|&it| it == name).count();
        for statement in code.split(';') {
            let before = statement.split_once("use ").map(|it| it.0.trim_end());
            let is_exported = before.is_some_and(|it| it.ends_with("pub") || it.ends_with(')'));
            for path in paths(statement) {
                let Some(target) = absolute(files, module, &path) else { continue };
                let name = path[path.len() - 1];
                if before.is_some() {
                    imports.insert([&module[..], &[name.into()]].concat(), target.clone());
                }
                if !is_exported || mentions(name) > 1 {
                    uses.push((module, target));
                }
            }
        }
    }
    let mut edges = BTreeSet::new();
    for (from, path) in uses {
        let to = definer(files, &imports, path);
        let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
        let [from, to] = [from, &to].map(|it| it[..it.len().min(shared + 1)].join("::"));
        edges.extend((from != to).then_some((from, to)));
    }
    // Once no edge is left that leads nowhere, any walk comes round.
    while let Some(end) = edges.iter().find(|it| edges.iter().all(|next| next.0 != it.1)).cloned() {
        edges.remove(&end);
    }
    let mut walk = vec![edges.first()?.0.as_str()];
    while !walk[..walk.len() - 1].contains(walk.last()?) {
        walk.push(&edges.iter().find(|it| it.0 == walk[walk.len() - 1])?.1);
    }
    Some(walk[walk.iter().position(|it| Some(it) == walk.last())?..].join(" → "))
}

/// The source without comments and tests. An inline module counts as its file.
fn code(source: &str) -> String {
    let mut is_inline = false;
    let lines = source.lines().take_while(|&line| line != "#[cfg(test)]").map(|line| {
        is_inline = line.contains("mod ") && line.ends_with('{') || is_inline && line != "}";
        let line = line.split("//").next().unwrap_or(line);
        line.replace("super::", if is_inline { "self::" } else { "super::" }) + "\n"
    });
    lines.collect()
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// The paths of several names in some code, with the braces of imports multiplied out.
fn paths(code: &str) -> Vec<Vec<&str>> {
    let (mut all, mut path, mut groups) = (Vec::new(), Vec::new(), Vec::new());
    for piece in code.split_inclusive(|it| !is_in_name(it)) {
        let (name, end) = piece.split_at(piece.trim_end_matches(|it| !is_in_name(it)).len());
        path.extend((!name.is_empty() && (name != "self" || path.is_empty())).then_some(name));
        if end == "{" && name.is_empty() && path.len() > *groups.last().unwrap_or(&0) {
            groups.push(path.len());
        } else if end != ":" {
            all.extend((path.len() > 1 && !name.is_empty()).then(|| path.clone()));
            groups.truncate(groups.len().saturating_sub(usize::from(end == "}")));
            path.truncate(*groups.last().unwrap_or(&0));
        }
    }
    all
}

/// A path as it is from the crate's root, unless it starts outside the crate or at an import.
fn absolute(files: &BTreeMap<Names, String>, module: &[String], path: &[&str]) -> Option<Names> {
    let supers = path.iter().take_while(|&&it| it == "super").count();
    let (start, rest) = match path[0] {
        "crate" => (&[][..], &path[1..]),
        "super" => (&module[..module.len().checked_sub(supers)?], &path[supers..]),
        "self" => (module, &path[1..]),
        child if files.contains_key(&[module, &[child.into()]].concat()) => (module, path),
        _ => return None,
    };
    Some(start.iter().cloned().chain(rest.iter().map(|&it| it.into())).collect())
}

/// The file that defines the item at a path.
fn definer(
    files: &BTreeMap<Names, String>,
    imports: &BTreeMap<Names, Names>,
    path: Names,
) -> Names {
    let depth = (0..=path.len()).take_while(|&it| files.contains_key(&path[..it])).count() - 1;
    // The name may follow that of an inline module.
    let import = path[depth..].iter().zip(depth + 1..).find_map(|(name, next)| {
        let target = imports.get(&[&path[..depth], std::slice::from_ref(name)].concat())?;
        Some([target, &path[next..]].concat()).filter(|it| *it != path)
    });
    import.map_or_else(|| path[..depth].to_vec(), |it| definer(files, imports, it))
}

#[cfg(test)]
mod tests {
    fn circle(files: &[(&str, &str)]) -> Option<String> {
        let module = |name: &str| name.split_terminator('/').map(String::from).collect();
        super::circle(&files.iter().map(|it| (module(it.0), it.1.into())).collect())
    }

    #[test]
    fn a_circle_is_found_behind_re_exports() {
        let root = ("", "pub use a::A;\npub mod internal {\n    pub use crate::b::{self, B};\n}");
        let a = ("a", "use crate::{internal::B, Other};");
        assert_eq!(circle(&[root, a, ("b", "/// As [`crate::A`].\nstruct B;")]), None);
        assert_eq!(circle(&[root, a, ("b", "struct B(crate::A);")]).unwrap(), "a → b → a");
    }

    #[test]
    fn folders_and_their_own_files_are_layers_too() {
        let mut files = vec![("", ""), ("a", "pub use x::X;"), ("a/x", "use super::A;")];
        files.extend([("a/y", "use crate::b::B;"), ("b", "")]);
        assert_eq!(circle(&files), None);
        files[4].1 = "use crate::a::X;";
        assert_eq!(circle(&files).unwrap(), "a → b → a");
        (files[1].1, files[4].1) = ("pub use x::X; struct A(X);", "");
        assert_eq!(circle(&files).unwrap(), "a → a::x → a");
    }
}
