//! What every HTML page has: a heading, a line of facts, and panels.

use dt_model::{Kind, Model};

use crate::picture::escape;
use crate::words::plain;

/// Even if users' text got past the escaping, the page could load and send nothing.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

pub(crate) struct Page {
    /// Any text, as are the facts.
    pub(crate) title: String,
    pub(crate) facts: Vec<String>,
    /// The rules that only this kind of page needs.
    pub(crate) style: &'static str,
    /// Markup of the page's full width, above the panels.
    pub(crate) lead: String,
    /// [Sections](section), which stand side by side.
    pub(crate) panels: String,
}

impl Page {
    pub(crate) fn html(&self) -> String {
        let fact = |fact: &String| format!("<li>{}</li>", escape(&plain(fact)));
        format!(
            include_str!("page.html"),
            policy = POLICY,
            title = escape(&plain(&self.title)),
            common_style = include_str!("page.css"),
            style = self.style,
            facts = self.facts.iter().map(fact).collect::<String>(),
            lead = self.lead,
            panels = self.panels,
        )
    }
}

/// A box with a heading. `about` is any text, and `body` is markup.
pub(crate) fn section(id: &str, heading: &str, about: &str, body: &str) -> String {
    let about = escape(&plain(about));
    format!("<section id=\"{id}\"><h2>{heading}</h2><p>{about}</p>{body}</section>\n")
}

/// As in `forest for species`.
pub(crate) fn subject(model: &Model) -> String {
    let kind = match model.kind() {
        Kind::Tree => "decision tree".into(),
        kind => kind.to_string(),
    };
    format!("{kind} for {}", model.schema().target_name())
}
