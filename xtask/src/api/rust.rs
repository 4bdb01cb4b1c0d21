//! The public items of each library, read from rustdoc.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};

use crate::process::{Run, cargo};
use crate::workspace::{crates, target};

/// Each library's listing, by the name of its package.
type Listings = BTreeMap<String, String>;

pub(super) fn list() -> Result<Listings> {
    let libraries = crates()?.into_iter().filter(|member| member.is_library());
    let names: Vec<String> = libraries.map(|library| library.name).collect();
    // Rustdoc's JSON is unstable, so it takes RUSTC_BOOTSTRAP. Build scripts watch that
    // variable, hence a build folder apart.
    cargo("doc --quiet --no-deps --all-features --target-dir")
        .arg(target("api"))
        .args(names.iter().map(|name| format!("--package={name}")))
        .env("RUSTC_BOOTSTRAP", "1")
        .env("RUSTDOCFLAGS", "-Z unstable-options --output-format json")
        .run()?;
    let mut listings = Listings::new();
    for name in names {
        let json = target(&format!("api/doc/{}.json", name.replace('-', "_")));
        let items =
            public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build()?;
        let lines = items.items().map(|item| format!("{item}\n"));
        listings.insert(name, lines.filter(|line| !is_incidental(line)).collect());
    }
    for name in listings.keys() {
        let lacking = out_of_reach(name, &listings);
        ensure!(lacking.is_empty(), "{name} names {lacking:?}, but does not re-export them");
    }
    Ok(listings)
}

/// The types of sibling crates that a library's signatures name, and that its users could not
/// name without a second dependency.
fn out_of_reach<'a>(name: &str, listings: &'a Listings) -> BTreeSet<&'a str> {
    let is_separator = |letter: char| !letter.is_alphanumeric() && !"_:".contains(letter);
    let paths = listings[name].split(is_separator).filter(|path| path.starts_with("dt_"));
    paths.filter(|path| !reaches(name, path, listings)).collect()
}

/// Whether a library holds `path`, or re-exports it, a module around it, or a crate that does.
fn reaches(name: &str, path: &str, listings: &Listings) -> bool {
    let library = name.replace('-', "_");
    let exports = |item: &str| listings[name].contains(&format!("pub use {library}::{item}\n"));
    let mut siblings = listings.keys().filter(|sibling| exports(&sibling.replace('-', "_")));
    path.split("::").any(|part| part == library || exports(part))
        || siblings.any(|sibling| reaches(sibling, path, listings))
}

/// Of the traits that the compiler implements by itself, only `Send` and `Sync` are promised.
fn is_incidental(line: &str) -> bool {
    ["Freeze", "Unpin", "UnwindSafe", "StructuralPartialEq"]
        .iter()
        .any(|name| line.starts_with("impl") && line.contains(&format!("{name} for ")))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_siblings_type_in_a_signature_must_be_re_exported() {
        let listings = [
            (
                "dt-a",
                "pub use dt_a::dt_b\npub fn dt_a::fit(dt_c::table::Table) -> dt_c::tree::Tree\n",
            ),
            ("dt-b", "pub use dt_b::Table\npub fn dt_b::read() -> dt_c::table::Table\n"),
        ];
        let listings = listings.map(|(name, text)| (name.to_owned(), text.to_owned())).into();
        assert_eq!(super::out_of_reach("dt-a", &listings), ["dt_c::tree::Tree"].into());
        assert_eq!(super::out_of_reach("dt-b", &listings), [].into());
    }
}
