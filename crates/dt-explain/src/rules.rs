//! The tree as one rule per leaf.

use std::collections::HashMap;

use dt_model::Condition;

use crate::outline::{Outline, Place};
use crate::region::{Gap, Region};
use crate::words::{Room, Words, column_name, counted};

const UNMARKED: &str = "Unless a column's rules say \"or missing\", a row that lacks its value takes \
                        the side of each test that has more training weight.";
const DIVIDED: &str = "A row that lacks a tested value is divided among the rules that it could \
                       match, in proportion to their training weight.";
const STOPS: &str = "A level that no rule allows for gets the prediction of all the rules that \
                     share the tests before it, taken together.";
/// A longer list of levels is written once, or the rules would grow as leaves × levels.
const LONGEST_INLINE: usize = 100;

pub(crate) fn render(outline: &Outline<'_>) -> String {
    let words = Words::new(outline, Room::ENDLESS);
    let (mut text, mut lists) = (String::new(), LongLists::default());
    let (mut unmarked, mut divides, mut stops) = (false, false, false);
    outline.walk(|place, region| {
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
        text += &format!("{} {target} = {prediction}", premise(&words, region, &mut lists));
        text += &format!("  ({})", words.support(&tally));
        text.extend(hidden.map(|leaves| format!("  … {}", counted(leaves, "leaf", "leaves"))));
        text.push('\n');
    });
    let notes = [(unmarked, UNMARKED), (divides, DIVIDED), (stops, STOPS)];
    let notes = notes.into_iter().filter(|(applies, _)| *applies).map(|(_, note)| note.to_owned());
    let notes: Vec<_> = lists.footnotes.into_iter().chain(notes).chain(outline.notes()).collect();
    if !notes.is_empty() {
        text.push('\n');
    }
    text.extend(notes.into_iter().map(|note| note + "\n"));
    text
}

/// The clauses that stand below the rules, which refer to them by number.
#[derive(Default)]
struct LongLists {
    footnotes: Vec<String>,
    /// Each one's number, by the step that last narrowed its column.
    numbers: HashMap<usize, usize>,
}

impl LongLists {
    /// The number of a column's footnote, if its levels need one.
    fn number(&mut self, words: &Words<'_>, column: usize, region: &Region) -> Option<usize> {
        let all = words.tree.schema().fields()[column].levels()?.names().len();
        let allowed = region.allowed(column);
        let listed = allowed.levels.len().min(all - allowed.levels.len());
        (listed > LONGEST_INLINE).then(|| {
            *self.numbers.entry(allowed.last_test).or_insert_with(|| {
                let (number, clause) =
                    (self.footnotes.len() + 1, words.merged(column, region, words.room));
                self.footnotes.push(format!("[{number}] {}", clause.sentence()));
                number
            })
        })
    }
}

fn premise(words: &Words<'_>, region: &Region, lists: &mut LongLists) -> String {
    let phrase = |&column: &usize| {
        if let Some(number) = lists.number(words, column, region) {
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
