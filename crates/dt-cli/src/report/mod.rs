//! Results as people and programs read them.

pub(crate) mod columns;
pub(crate) mod csv;
pub(crate) mod curve;
pub(crate) mod evaluation;
pub(crate) mod importances;
pub(crate) mod model;
pub(crate) mod numbers;

use dt_explain::internal::{aligned, is_plain, plain};
pub(crate) use dt_explain::internal::{list, list_up_to};

use crate::failure::Result;
use crate::output::Output;

/// Paragraphs and grids, with a blank line between them.
#[derive(Debug, Default)]
pub(crate) struct Report(Vec<String>);

impl Report {
    /// Adds lines that may hold users' text.
    pub(crate) fn lines(&mut self, lines: impl IntoIterator<Item = impl AsRef<str>>) {
        let lines: Vec<String> = lines.into_iter().map(|line| plain(line.as_ref())).collect();
        self.text(&lines.join("\n"));
    }

    /// Adds text that is already safe for a terminal.
    pub(crate) fn text(&mut self, text: &str) {
        if !text.is_empty() {
            self.0.push(text.trim_end().to_owned());
        }
    }

    /// Adds aligned columns. `layout` has `<` for each that is set left, and the rest are set
    /// right.
    pub(crate) fn grid(
        &mut self,
        layout: &str,
        header: &[impl AsRef<str>],
        rows: impl IntoIterator<Item = Vec<String>>,
    ) {
        self.text(&aligned(layout, header, rows));
    }

    pub(crate) fn into_text(self) -> String {
        self.0.join("\n\n") + "\n"
    }

    pub(crate) fn print(self) -> Result<()> {
        Output::Stdout.write(self.into_text())
    }
}

/// The object of a model's only target, or else one that lists those of all.
pub(crate) fn by_target(objects: impl IntoIterator<Item = serde_json::Value>) -> serde_json::Value {
    match <[_; 1]>::try_from(Vec::from_iter(objects)) {
        Ok([only]) => only,
        Err(all) => serde_json::json!({ "targets": all }),
    }
}

pub(crate) fn print_json(object: &serde_json::Value) -> Result<()> {
    Output::Stdout.write(json_text(object))
}

pub(crate) fn json_text(object: &serde_json::Value) -> String {
    escape_json(&format!("{object:#}\n"))
}

/// The same JSON, with escapes for the control characters that its grammar lets stand.
pub(crate) fn escape_json(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for character in json.chars() {
        if is_plain(character) || character == '\n' {
            escaped.push(character);
        } else {
            escaped += &format!("\\u{:04x}", u32::from(character));
        }
    }
    escaped
}
