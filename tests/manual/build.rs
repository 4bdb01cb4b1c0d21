//! Writes an item for each page of the manual, with that page's Rust examples as its documentation.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=../../README.md");
    println!("cargo::rerun-if-changed=../../docs");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it"));
    let mut items = String::new();
    for entry in fs::read_dir("../..")?.chain(fs::read_dir("../../docs")?) {
        let entry = entry?;
        let file = entry.file_name().to_string_lossy().into_owned();
        let Some(name) = file.strip_suffix(".md") else { continue };
        fs::write(out.join(&file), rust_only(&fs::read_to_string(entry.path())?))?;
        let name = name.replace('-', "_").to_lowercase();
        items += &format!("#[doc = include_str!({file:?})]\nmod {name} {{}}\n");
    }
    fs::write(out.join("pages.rs"), items)
}

/// Rustdoc takes any unmarked block for Rust. All else is blanked, which keeps the line numbers.
fn rust_only(page: &str) -> String {
    let (mut kept, mut in_rust) = (String::new(), false);
    for line in page.lines() {
        in_rust |= line.trim_start().starts_with("```rust");
        kept += if in_rust { line } else { "" };
        kept += "\n";
        in_rust &= line.trim() != "```";
    }
    kept
}
