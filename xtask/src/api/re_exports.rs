//! Each library re-exports the siblings' types in its signatures.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};

use super::Listings;

/// The listings must have each path in full.
pub(super) fn check(listings: &Listings) -> Result<()> {
    for name in listings.keys() {
        let lacking = out_of_reach(name, listings);
        ensure!(lacking.is_empty(), "{name} names {lacking:?}, but does not re-export them");
    }
    Ok(())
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
