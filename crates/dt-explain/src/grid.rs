//! A table of text, for a terminal or a page.

use unicode_width::UnicodeWidthStr;

use crate::picture::escape;
use crate::words::plain_up_to;

/// Every line is as wide as the widest, so one endless name must not set that.
const WIDEST_CELL: usize = 400;
const WIDEST_IN_PAGE: usize = 60;

/// A table whose cells may hold users' text as it came.
#[derive(Clone, Debug)]
pub struct Grid {
    /// How many columns hold names. The rest hold numbers.
    pub names: usize,
    /// A heading for each column.
    pub header: Vec<String>,
    /// The cells, row by row.
    pub rows: Vec<Vec<String>>,
}

impl Grid {
    pub(crate) fn new(
        names: usize,
        header: &[&str],
        rows: impl Iterator<Item = Vec<String>>,
    ) -> Self {
        Self { names, header: header.iter().map(|&it| it.into()).collect(), rows: rows.collect() }
    }

    pub(crate) fn text(&self) -> String {
        aligned(&"<".repeat(self.names), &self.header, &self.rows)
    }

    pub(crate) fn html(&self) -> String {
        self.shaded_html("list", |_, _| 0.0)
    }

    /// `shade` is from 0 to 1, for a row and a column of the numbers.
    pub(crate) fn shaded_html(&self, style: &str, shade: impl Fn(usize, usize) -> f64) -> String {
        let cell = |row: Option<usize>, column: usize, text: &str| {
            let text = escape(&plain_up_to(WIDEST_IN_PAGE, text));
            match (row, column.checked_sub(self.names)) {
                (_, None) => format!("<th>{text}</th>"),
                (Some(row), Some(column)) if shade(row, column) > 0.0 => {
                    format!("<td style=\"--shade:{:.2}\">{text}</td>", shade(row, column).sqrt())
                }
                _ => format!("<td>{text}</td>"),
            }
        };
        let line = |row: Option<usize>, cells: &[String]| {
            let cells = cells.iter().enumerate().map(|(column, text)| cell(row, column, text));
            format!("<tr>{}</tr>", cells.collect::<String>())
        };
        let rows: String =
            self.rows.iter().enumerate().map(|(at, row)| line(Some(at), row)).collect();
        format!(
            "<div class=\"{style}\"><table><thead>{}</thead><tbody>{rows}</tbody></table></div>",
            line(None, &self.header)
        )
    }
}

/// Lines that are safe to print. `layout` has `<` for each column that is set left, and the rest are set right.
pub fn aligned(
    layout: &str,
    header: &[impl AsRef<str>],
    rows: impl IntoIterator<Item: AsRef<[String]>>,
) -> String {
    let shown = |cell: &str| plain_up_to(WIDEST_CELL, cell);
    let mut lines = vec![Vec::from_iter(header.iter().map(|it| shown(it.as_ref())))];
    lines.extend(rows.into_iter().map(|row| row.as_ref().iter().map(|it| shown(it)).collect()));
    let widest = |column| {
        lines.iter().filter_map(|line| line.get(column)).map(|it: &String| it.width()).max()
    };
    let (widths, mut text) = (Vec::from_iter((0..).map_while(widest)), String::new());
    for line in &lines {
        let padded = line.iter().enumerate().map(|(column, cell)| {
            let space = " ".repeat(widths[column] - cell.width());
            if layout.as_bytes().get(column) == Some(&b'<') {
                cell.clone() + &space
            } else {
                space + cell
            }
        });
        text = text + Vec::from_iter(padded).join("  ").trim_end() + "\n";
    }
    text
}
