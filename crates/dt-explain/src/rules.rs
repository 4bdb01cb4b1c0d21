//! The tree as one rule per leaf.

use dt_model::Condition;

use crate::footnotes::Footnotes;
use crate::words::outline::{Outline, Place};
use crate::words::region::{Gap, Region};
use crate::words::{Room, Words, column_name, counted};

const UNMARKED: &str = "Unless a column's rules say \"or missing\", a row that lacks its value takes \
                        the side of each test that has more training weight.";
const DIVIDED: &str = "A row that lacks a tested value is divided among the rules that it could \
                       match, in proportion to their training weight.";
const STOPS: &str = "A category that no rule allows for gets the prediction of all the rules that \
                     share the tests before it, taken together.";

pub(crate) fn render(outline: &Outline<'_>) -> String {
    let words = Words::new(outline, Room::ENDLESS);
    let (mut rules, mut footnotes) = (Vec::new(), Footnotes::default());
    let (mut unmarked, mut divides, mut stops) = (false, false, false);
    outline.walk(|place, region| {
        footnotes.draft(&words, place, region);
        let hidden = outline.hidden_leaves(place);
        if hidden.is_none() && !place.node.is_leaf() {
            stops |= lacks_a_branch(place, region);
            return;
        }
        for &column in region.tested() {
            let gap = region.allowed(column).gap;
            unmarked |= gap == Gap::Whole && !words.marks_gaps[column];
            divides |= gap == Gap::Divided;
        }
        let tally = words.tally(place.node);
        let (target, prediction) = (words.target(), words.prediction(&tally));
        let mut text =
            format!("{} {target} = {prediction}", premise(&words, region, &mut footnotes));
        text += &format!("  ({})", words.support(&tally));
        text.extend(words.further(place.node).map(|it| format!("; {it}")));
        text.extend(hidden.map(|leaves| format!("  … {}", counted(leaves, "leaf", "leaves"))));
        rules.push((tally.verdict.value(), text + "\n"));
    });
    if outline.followed.is_some() {
        rules.sort_by(|a, b| b.0.total_cmp(&a.0));
    }
    let mut text = String::from_iter(rules.into_iter().map(|rule| rule.1));
    let notes = [(unmarked, UNMARKED), (divides, DIVIDED), (stops, STOPS)];
    let notes = notes.into_iter().filter(|(applies, _)| *applies).map(|(_, note)| note.to_owned());
    let notes: Vec<_> = footnotes.lines.into_iter().chain(notes).chain(outline.notes()).collect();
    if !notes.is_empty() {
        text.push('\n');
    }
    text.extend(notes.into_iter().map(|note| note + "\n"));
    text
}

fn premise(words: &Words<'_>, region: &Region, footnotes: &mut Footnotes) -> String {
    let phrase = |&column: &usize| {
        if let Some(number) = footnotes.number(region.allowed(column).last_test) {
            return format!("{} as in [{number}]", column_name(words.tree.schema(), column));
        }
        match words.merged(column, region, words.room).sentence() {
            either if either.ends_with(" or missing") => format!("({either})"),
            sentence => sentence,
        }
    };
    let clauses: Vec<_> = region.tested().iter().map(phrase).collect();
    if clauses.is_empty() { "ALWAYS".into() } else { format!("IF {} THEN", clauses.join(" AND ")) }
}

/// Whether a level can come to this node and find no branch.
fn lacks_a_branch(place: Place<'_>, region: &Region) -> bool {
    match place.node.condition().as_deref() {
        Some(Condition::Multiway { column, levels }) => {
            region.allowed(*column).levels.iter().any(|level| levels.binary_search(level).is_err())
        }
        _ => false,
    }
}
