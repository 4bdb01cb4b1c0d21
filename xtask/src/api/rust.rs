//! The public items of each library, read from rustdoc.

use std::fs;

use anyhow::Result;
use public_api::PublicItem;
use rustdoc_types::{Attribute, Crate, GenericBound, Id, Item, ItemEnum, StructKind, VariantKind};

use super::{Listings, NEEDS, re_exports, text_of};
use crate::process::{Run, cargo};
use crate::workspace::{crates, root, target};

pub(super) fn list() -> Result<Listings> {
    cargo("doc --quiet --workspace --no-deps --all-features")
        .env("RUSTDOC", root().join("xtask/wrappers/unstable_rustdoc.sh"))
        .env("RUSTDOCFLAGS", "-Z unstable-options --output-format json")
        .run()?;
    let (mut listings, mut in_full) = (Listings::new(), Listings::new());
    for library in crates()?.into_iter().filter(|member| member.is_library()) {
        let json = target(&format!("doc/{}.json", library.name.replace('-', "_")));
        let rustdoc: Crate = serde_json::from_str(&fs::read_to_string(&json)?)?;
        let api = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build()?;
        let features = library.features.iter().map(|feature| format!("feature {feature}"));
        let items = api.items().flat_map(|item| facts(item, &rustdoc));
        listings.insert(library.name.clone(), text_of(features.chain(items)));
        in_full.insert(library.name, text_of(api.items().map(PublicItem::to_string)));
    }
    re_exports::check(&in_full)?;
    Ok(listings)
}

fn facts(public: &PublicItem, rustdoc: &Crate) -> Vec<String> {
    let (line, item) = (public.to_string(), &rustdoc.index[&public.id()]);
    if is_incidental(&line) {
        return Vec::new();
    }
    let parent = public.parent_id().map(|id| &rustdoc.index[&id].inner);
    let mut line = without_modules(&line, matches!(parent, Some(ItemEnum::Module(_))));
    match &item.inner {
        ItemEnum::Use(export) => {
            if let Some(source) = export.id.and_then(|id| rustdoc.paths.get(&id)) {
                line += &format!(" = {}", without_modules(&source.path.join("::"), false));
            }
        }
        // Fields that are all private may take any form.
        ItemEnum::Struct(_) if !line.contains("(pub ") && !line.contains(", pub ") => {
            line.truncate(line.find("(_").unwrap_or(line.len()));
        }
        _ => {}
    }
    let path = line.split(|letter| !is_in_path(letter)).find(|word| word.contains("::"));
    let uses = uses(path.unwrap_or_default().trim_end_matches(':'), item, rustdoc);
    let mut facts = vec![line.replace("pub const fn ", "pub fn "), line.clone()];
    facts.extend(uses);
    facts
}

/// The ways to use an item that an addition to it would break, and what each of them needs.
fn uses(path: &str, item: &Item, rustdoc: &Crate) -> Vec<String> {
    let needing = |usage: String, parts: &[Id]| {
        let names = parts.iter().filter_map(|id| rustdoc.index[id].name.as_ref());
        let needs: Vec<_> = names.map(|name| format!("{usage}{NEEDS}{name}")).collect();
        [vec![usage], needs].concat()
    };
    if item.attrs.contains(&Attribute::NonExhaustive) {
        return Vec::new();
    }
    let with_fields = |fields: &[Id], has_private: bool| {
        if has_private { Vec::new() } else { needing(format!("building {path} {{}}"), fields) }
    };
    // A tuple's own line has all of its fields.
    match &item.inner {
        ItemEnum::Enum(it) if !it.has_stripped_variants => {
            needing(format!("matching {path}"), &it.variants)
        }
        ItemEnum::Struct(it) => match &it.kind {
            StructKind::Unit => vec![format!("building {path}")],
            StructKind::Plain { fields, has_stripped_fields } => {
                with_fields(fields, *has_stripped_fields)
            }
            StructKind::Tuple(_) => Vec::new(),
        },
        ItemEnum::Variant(it) => match &it.kind {
            VariantKind::Plain => vec![format!("building {path}")],
            VariantKind::Struct { fields, has_stripped_fields } => {
                with_fields(fields, *has_stripped_fields)
            }
            VariantKind::Tuple(_) => Vec::new(),
        },
        ItemEnum::Trait(it) => {
            let required = it.items.iter().filter(|id| is_required(&rustdoc.index[id]));
            let required: Vec<Id> = required.copied().collect();
            let mut uses = Vec::from_iter(it.is_dyn_compatible.then(|| format!("dyn {path}")));
            if !it.bounds.iter().any(is_seal) {
                uses.extend(needing(format!("implementing {path}"), &required));
            }
            uses
        }
        _ => Vec::new(),
    }
}

fn is_seal(bound: &GenericBound) -> bool {
    matches!(bound, GenericBound::TraitBound { trait_, .. } if trait_.path.ends_with("Sealed"))
}

fn is_required(member: &Item) -> bool {
    match &member.inner {
        ItemEnum::Function(function) => !function.has_body,
        ItemEnum::AssocConst { value, .. } => value.is_none(),
        ItemEnum::AssocType { type_, .. } => type_.is_none(),
        _ => false,
    }
}

/// Leaves `crate::Type` of each `crate::module::Type`. Rustdoc gives the module that defines a
/// type, which is often private and free to change. A declaration keeps its own, public, path.
fn without_modules(line: &str, is_declaration: bool) -> String {
    let (mut short, mut keep_next) = (String::new(), is_declaration);
    for word in line.split_inclusive(|letter| !is_in_path(letter)) {
        let mut parts: Vec<&str> = word.split("::").collect();
        let kept = parts.len() > 1 && std::mem::take(&mut keep_next);
        match parts.iter().position(|part| part.starts_with(char::is_uppercase)) {
            Some(name) if name > 1 && !kept => drop(parts.drain(1..name)),
            _ => {}
        }
        short += &parts.join("::");
    }
    short
}

fn is_in_path(letter: char) -> bool {
    letter.is_alphanumeric() || "_:".contains(letter)
}

/// Of the traits that the compiler implements by itself, only `Send` and `Sync` are promised,
/// and never their absence.
fn is_incidental(line: &str) -> bool {
    let traits = ["Freeze", "Unpin", "UnwindSafe", "StructuralPartialEq"];
    let names = |name: &&str| line.contains(&format!("{name} for "));
    line.starts_with("impl") && (line.contains(" !") || traits.iter().any(names))
}

#[cfg(test)]
mod tests {
    use super::without_modules;

    #[test]
    fn only_a_declaration_keeps_the_modules_of_its_path() {
        let constant = "pub const a::limits::ROWS: b::sizes::Size<core::num::Wrapping>";
        let short = "pub const a::limits::ROWS: b::Size<core::Wrapping>";
        assert_eq!(without_modules(constant, true), short);
        let method = "pub fn a::rules::Gini::score(&a::rules::sums::Sums) -> T::Output";
        assert_eq!(without_modules(method, false), "pub fn a::Gini::score(&a::Sums) -> T::Output");
    }
}
