//! The colours of the bars, and the legend that explains them.

use crate::groups::heaviest;
use crate::words::outline::Outline;
use crate::words::tally::{Counter, Tally, Verdict};
use crate::words::{Words, counted};

/// Okabe and Ito's colours, which people with any common colour blindness can tell apart, then
/// three dark ones from Paul Tol's muted scheme.
pub(crate) const COLOURS: [&str; 10] = [
    "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#332288",
    "#882255", "#999933",
];
const OTHER_CLASSES: &str = "#9aa3ad";
/// Text stays legible on the deepest tint of this.
const FOLLOWED: &str = COLOURS[1];
/// The opacity of a leaf's fill, and the most that a followed class gives a node.
const TINT: f64 = 0.13;
const DEEPEST_TINT: f64 = 0.5;

#[derive(Debug)]
pub(crate) enum Palette {
    /// The commonest classes, in rising order, which get a colour each.
    Classes(Vec<usize>),
    /// One class, and its highest share in a node that is shown.
    Followed(usize, f64),
    /// The numbers that an empty and a full bar stand for.
    Range(f64, f64),
}

impl Palette {
    pub(crate) fn new(outline: &Outline<'_>) -> Self {
        let (tree, counter) = (outline.tree, Counter::new(outline.tree, outline.followed));
        if let Some(class) = outline.followed {
            let mut highest = f64::MIN_POSITIVE;
            outline
                .walk(|place, _| highest = highest.max(counter.tally(place.node).verdict.value()));
            return Self::Followed(class, highest);
        }
        let Some(all) = tree.schema().classes() else {
            let numbers = tree.nodes().iter().filter_map(|node| node.number());
            let low = numbers.clone().fold(f64::INFINITY, f64::min);
            return Self::Range(low, numbers.fold(low, f64::max));
        };
        let mut rows = vec![0.0; all.labels().len()];
        counter.tally(tree.root()).classes.iter().for_each(|&(class, own)| rows[class] = own);
        Self::Classes(heaviest(&rows, COLOURS.len()))
    }

    pub(crate) fn class_colour(&self, class: usize) -> &'static str {
        match self {
            Self::Classes(coloured) => {
                coloured.binary_search(&class).map_or(OTHER_CLASSES, |at| COLOURS[at])
            }
            &Self::Followed(followed, _) => {
                if class == followed {
                    FOLLOWED
                } else {
                    OTHER_CLASSES
                }
            }
            Self::Range(..) => COLOURS[0],
        }
    }

    /// The colour and the opacity of a node's fill, if it has one. A leaf has that of its prediction,
    /// and a followed class fills every node by its share.
    pub(crate) fn tint(&self, tally: &Tally, is_leaf: bool) -> Option<(&'static str, f64)> {
        match (self, tally.verdict) {
            (Self::Followed(_, highest), it) => {
                Some((FOLLOWED, DEEPEST_TINT * it.value() / highest))
            }
            _ if !is_leaf => None,
            (_, Verdict::Class { class, .. }) => Some((self.class_colour(class), TINT)),
            _ => Some((COLOURS[0], TINT)),
        }
    }

    /// A node's bar from left to right, as colours with their share of its length.
    pub(crate) fn bar(&self, tally: &Tally) -> Vec<(&'static str, f64)> {
        if let (&Self::Range(low, high), Verdict::Number(value)) = (self, tally.verdict) {
            // Halved, so that the differences cannot overflow.
            let length = (value / 2.0 - low / 2.0) / (high / 2.0 - low / 2.0);
            return vec![(COLOURS[0], if low < high { length } else { 1.0 })];
        }
        if let Verdict::Followed { share, .. } = tally.verdict {
            return vec![(FOLLOWED, share)];
        }
        let parts =
            tally.classes.iter().map(|&(at, rows)| (self.class_colour(at), rows / tally.rows));
        let (others, mut bar): (Vec<_>, Vec<_>) = parts.partition(|part| part.0 == OTHER_CLASSES);
        bar.extend(others.into_iter().reduce(|sum, part| (sum.0, sum.1 + part.1)));
        bar
    }

    pub(crate) fn legend(&self, words: &Words<'_>) -> Vec<(&'static str, String)> {
        let schema = words.tree.schema();
        match self {
            Self::Range(low, high) => {
                vec![(
                    COLOURS[0],
                    format!("bars run from {} to {}", words.mean(*low), words.mean(*high)),
                )]
            }
            &Self::Followed(class, _) => {
                vec![(FOLLOWED, format!("share of {}", words.room.class(schema, class)))]
            }
            Self::Classes(coloured) => {
                let entry =
                    |&class: &usize| (self.class_colour(class), words.room.class(schema, class));
                let rest = schema.class_count() - coloured.len();
                let others = (OTHER_CLASSES, counted(rest, "other class", "other classes"));
                coloured.iter().map(entry).chain((rest > 0).then_some(others)).collect()
            }
        }
    }
}
