//! Results as people and programs read them.

pub(crate) mod columns;
pub(crate) mod csv;
pub(crate) mod evaluation;
pub(crate) mod importances;
pub(crate) mod model;
pub(crate) mod numbers;

use comfy_table::{CellAlignment, Table, presets};
use dt_explain::plain;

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
        let mut table = Table::new();
        table.load_style(presets::NOTHING);
        table.add_row(header.iter().map(|cell| plain(cell.as_ref())));
        for row in rows {
            table.add_row(row.iter().map(|cell| plain(cell)));
        }
        let mut sides = layout.chars();
        for column in table.column_iter_mut() {
            column.set_padding((0, 2));
            if sides.next() != Some('<') {
                column.set_cell_alignment(CellAlignment::Right);
            }
        }
        self.text(&table.trim_fmt());
    }

    pub(crate) fn into_text(self) -> String {
        self.0.join("\n\n") + "\n"
    }

    pub(crate) fn print(self) -> Result<()> {
        Output::Stdout.write(self.into_text())
    }
}

pub(crate) fn print_json(object: &serde_json::Value) -> Result<()> {
    Output::Stdout.write(json_text(object))
}

pub(crate) fn json_text(object: &serde_json::Value) -> String {
    format!("{object:#}\n")
}

/// The first few of `items` with commas, and a count of the rest.
pub(crate) fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    list_up_to(6, items)
}

pub(crate) fn list_up_to(most: usize, items: impl IntoIterator<Item = impl ToString>) -> String {
    let mut items = items.into_iter();
    let shown: Vec<String> = items.by_ref().take(most).map(|item| item.to_string()).collect();
    match items.count() {
        0 => shown.join(", "),
        rest => format!("{} and {rest} more", shown.join(", ")),
    }
}
