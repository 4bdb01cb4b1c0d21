//! What the table says of a setting besides its name, type and help.

/// Some kinds of learner, as a bit for each.
pub type Learners = u8;
/// A single tree.
pub const TREE: Learners = 1;
/// A forest.
pub const FOREST: Learners = 2;
/// Boosting.
pub const BOOSTING: Learners = 4;
pub(super) const TREES: Learners = TREE | FOREST;
pub(super) const ENSEMBLES: Learners = FOREST | BOOSTING;
pub(super) const ALL: Learners = TREES | BOOSTING;

/// The least and the most that a number may be, and that in words.
#[derive(Clone, Copy, Debug)]
pub(super) struct Range(pub(super) f64, pub(super) f64, pub(super) &'static str);

const NOT_NEGATIVE: Range = Range(0.0, f64::MAX, "finite and not negative");
pub(super) const POSITIVE: Range = Range(f64::MIN_POSITIVE, f64::MAX, "finite and above 0");
pub(super) const SHARE: Range = Range(f64::MIN_POSITIVE, 1.0, "above 0 and at most 1");
pub(super) const FROM_1: Range = Range(1.0, f64::MAX, "at least 1");
pub(super) const FROM_2: Range = Range(2.0, f64::MAX, "at least 2");

/// A heading of the help.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    Growth,
    Pruning,
    Forest,
    Draws,
    Boosting,
    General,
}

/// What a setting's value looks like, unless it is one of its [names](About::names).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Switch,
    Count,
    Number,
    Name,
    Column,
    /// Several words, of this form.
    List(&'static str),
    /// Several lists, each of this form and a word of its own.
    Lists(&'static str),
}

#[derive(Clone, Copy, Debug)]
pub struct About {
    pub shape: Shape,
    pub names: &'static [&'static str],
    pub group: Group,
    pub(super) learners: Learners,
    pub(super) range: Range,
    pub(super) range_in_boosting: Option<Range>,
    /// The default in words, where it depends on the learner or the table.
    pub(super) usual: Option<&'static str>,
    /// A value that any learner accepts, since it says what the others do anyway.
    pub idle: Option<&'static str>,
    /// One that a single tree accepts too.
    pub(super) idle_in_a_tree: Option<&'static str>,
    /// Its flag, if that is not named after it. It is empty if there is none.
    pub(super) flag: Option<&'static str>,
    /// Whether trials that differ in it can be compared: it changes neither the folds nor the loss.
    pub is_tried: bool,
    /// Whether it serves only a model that is kept, and not those of a cross-validation.
    pub is_for_kept_models: bool,
}

impl About {
    const fn new(shape: Shape, group: Group, learners: Learners) -> Self {
        Self {
            shape,
            names: &[],
            group,
            learners,
            range: NOT_NEGATIVE,
            range_in_boosting: None,
            usual: None,
            idle: None,
            idle_in_a_tree: None,
            flag: None,
            is_tried: true,
            is_for_kept_models: false,
        }
    }

    pub(super) const fn switch(group: Group, learners: Learners) -> Self {
        Self::new(Shape::Switch, group, learners)
    }

    pub(super) const fn count(group: Group, learners: Learners) -> Self {
        Self::new(Shape::Count, group, learners)
    }

    pub(super) const fn number(group: Group, learners: Learners) -> Self {
        Self::new(Shape::Number, group, learners)
    }

    pub(super) const fn name(names: &'static [&str], group: Group, learners: Learners) -> Self {
        Self::new(Shape::Name, group, learners).or(names)
    }

    pub(super) const fn list(form: &'static str, group: Group, learners: Learners) -> Self {
        Self::new(Shape::List(form), group, learners)
    }

    pub(super) const fn lists(form: &'static str, group: Group, learners: Learners) -> Self {
        Self::new(Shape::Lists(form), group, learners)
    }

    pub(super) const fn column(group: Group, learners: Learners) -> Self {
        Self::new(Shape::Column, group, learners)
    }

    pub(super) const fn or(self, names: &'static [&str]) -> Self {
        Self { names, ..self }
    }

    pub(super) const fn within(self, range: Range) -> Self {
        Self { range, ..self }
    }

    pub(super) const fn in_boosting(self, range: Range) -> Self {
        Self { range_in_boosting: Some(range), ..self }
    }

    pub(super) const fn usually(self, words: &'static str) -> Self {
        Self { usual: Some(words), ..self }
    }

    pub(super) const fn idle_at(self, value: &'static str) -> Self {
        Self { idle: Some(value), ..self }
    }

    pub(super) const fn idle_in_a_tree_at(self, value: &'static str) -> Self {
        Self { idle_in_a_tree: Some(value), ..self }
    }

    pub(super) const fn with_flag(self, flag: &'static str) -> Self {
        Self { flag: Some(flag), ..self }
    }

    pub(super) const fn without_flag(self) -> Self {
        self.with_flag("").never_tried()
    }

    pub(super) const fn never_tried(self) -> Self {
        Self { is_tried: false, ..self }
    }

    pub(super) const fn for_kept_models(self) -> Self {
        Self { is_for_kept_models: true, ..self.never_tried() }
    }

    /// What it takes in place of what was `found`.
    pub(super) fn expected(&self, found: &str) -> String {
        let own = match self.shape {
            Shape::Switch => "true or false",
            Shape::Count if found.parse::<u128>().is_ok() => "a smaller number",
            Shape::Count => "a whole number without a sign",
            Shape::Number => "a number such as 0.25",
            Shape::Name => return format!("one of {}", self.names.join(", ")),
            Shape::Column => "the name of a column",
            Shape::List(form) | Shape::Lists(form) => form,
        };
        [&[own], self.names].concat().join(", or ")
    }
}
