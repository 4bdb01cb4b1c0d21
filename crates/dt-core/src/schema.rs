use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use crate::fields::Fields;
use crate::names::{NameIndex, check_distinct};
use crate::recoding::Recoding;
use crate::text::trim;
use crate::{Classes, Derived, Error, Levels, Notation, Result, Task, derived, limits};

/// What a column holds. Every kind is stored as `f64`, with NaN for a missing value.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ColumnKind {
    /// Numbers; the infinities are ordinary values.
    Numeric,
    /// Dates and times, as seconds since 1970-01-01 00:00 UTC.
    Date,
    /// Text, as the code of each row's category.
    Categorical(Levels),
    /// What a model computes from its other columns.
    Derived(Derived),
}

impl ColumnKind {
    #[doc(hidden)]
    pub fn describe(&self) -> &'static str {
        match self {
            Self::Numeric | Self::Derived(_) => "numbers",
            Self::Date => "dates",
            Self::Categorical(_) => "text",
        }
    }
}

/// A column's name, kind and notation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    name: Arc<str>,
    kind: ColumnKind,
    notation: Option<Arc<Notation>>,
}

impl Field {
    /// Describes a column.
    pub fn new(name: impl Into<String>, kind: ColumnKind) -> Self {
        Self { name: name.into().into(), kind, notation: None }
    }

    /// The column of numbers at this position of an array.
    pub(crate) fn numbered(position: usize) -> Self {
        Self::new(format!("x{position}"), ColumnKind::Numeric)
    }

    /// The same column, written in this way.
    #[must_use]
    #[doc(hidden)]
    pub fn with_notation(self, notation: Notation) -> Self {
        Self { notation: (notation != *Notation::NONE).then(|| notation.into()), ..self }
    }

    /// Such a column under another name.
    #[doc(hidden)]
    #[must_use]
    pub fn named(&self, name: String) -> Self {
        Self { name: name.into(), kind: self.kind.clone(), notation: self.notation.clone() }
    }

    /// The same column, with these categories.
    #[doc(hidden)]
    #[must_use]
    pub fn with_levels(&self, levels: Levels) -> Self {
        let (name, notation) = (self.name.clone(), self.notation.clone());
        Self { name, kind: ColumnKind::Categorical(levels), notation }
    }

    /// The column's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What the column holds.
    #[inline]
    pub fn kind(&self) -> &ColumnKind {
        &self.kind
    }

    /// How the training table wrote the column.
    #[inline]
    pub fn notation(&self) -> &Notation {
        self.notation.as_deref().unwrap_or(Notation::NONE)
    }

    /// The values that count as missing besides NaN. No code of a category does.
    #[doc(hidden)]
    #[inline]
    pub fn missing_values(&self) -> &[f64] {
        if self.levels().is_some() { &[] } else { self.notation().missing_values() }
    }

    /// The code of the category that text stands for, NaN if it is blank or a marker or may be a
    /// dropped category, and `None` if it is unseen.
    #[doc(hidden)]
    pub fn code(&self, text: &str) -> Option<f64> {
        let levels = self.levels()?;
        if self.notation().is_marker(text) {
            return Some(f64::NAN);
        }
        let missing = || (levels.dropped() > 0 || trim(text).is_empty()).then_some(f64::NAN);
        levels.code(text).map(|code| code as f64).or_else(missing)
    }

    fn union(&self, other: &Self) -> Option<Self> {
        let both = match self.levels().zip(other.levels()) {
            _ if self == other => return Some(self.clone()),
            _ if self.name != other.name => return None,
            Some((ours, theirs)) => self.with_levels(ours.union(theirs)),
            None => Some(self.clone()).filter(|_| self.kind == other.kind)?,
        };
        Some(both.with_notation(self.notation().shared(other.notation())?))
    }

    /// The categories, if the column is categorical.
    pub fn levels(&self) -> Option<&Levels> {
        match &self.kind {
            ColumnKind::Categorical(levels) => Some(levels),
            ColumnKind::Derived(Derived::Code(_, codes)) => Some(codes.levels()),
            _ => None,
        }
    }

    /// How the column is computed, if it is derived.
    #[inline]
    pub fn derived(&self) -> Option<&Derived> {
        match &self.kind {
            ColumnKind::Derived(derived) => Some(derived),
            _ => None,
        }
    }
}

/// The columns and the target that a model was trained on.
#[derive(Clone, Debug)]
pub struct Schema {
    /// Those that are given, and then the derived ones.
    fields: Arc<Fields>,
    given: usize,
    target: String,
    classes: Option<Classes>,
    index: OnceLock<NameIndex>,
    has_missing_values: bool,
    has_levels: bool,
}

impl Schema {
    /// A schema for classification if there are `classes`, else for regression. Derived fields go to
    /// the end, and are named after their sources.
    ///
    /// # Errors
    /// If a name is repeated, there are too many columns, a derived one does not suit its source, or
    /// the list of classes is empty.
    pub fn new(
        mut fields: Vec<Field>,
        target: impl Into<String>,
        classes: Option<Classes>,
    ) -> Result<Self> {
        Error::check_limit("columns", fields.len(), limits::SPARSE_COLUMNS)?;
        let derived = Vec::from_iter(fields.extract_if(.., |field| field.derived().is_some()));
        check_distinct(fields.iter().map(Field::name))?;
        let (given, target) = (fields.len(), target.into());
        let derived = derived.iter().filter_map(Field::derived);
        fields.extend(derived::fields_of(derived, &fields, &target, classes.as_ref())?);
        Self {
            given,
            has_missing_values: fields.iter().any(|field| !field.missing_values().is_empty()),
            has_levels: fields[..given].iter().any(|field| field.levels().is_some()),
            fields: Arc::new(fields.into()),
            ..Self::numbered(0)
        }
        .with_target(target, classes)
    }

    /// So many [numbered](Field::numbered) columns, and no target yet.
    pub(crate) fn numbered(given: usize) -> Self {
        Self {
            fields: Arc::new(Fields::numbered(given)),
            given,
            target: String::new(),
            classes: None,
            index: OnceLock::new(),
            has_missing_values: false,
            has_levels: false,
        }
    }

    /// The same columns, with another target.
    #[doc(hidden)]
    pub fn with_target(&self, target: impl Into<String>, classes: Option<Classes>) -> Result<Self> {
        if classes.as_ref().is_some_and(|classes| classes.labels().is_empty()) {
            return Err(Error::Unsuitable("classification needs at least one class".into()));
        }
        let (fields, index) = (Arc::clone(&self.fields), OnceLock::new());
        Ok(Self { fields, target: target.into(), classes, index, ..*self })
    }

    /// The same target and derived columns, with given ones that have other categories or notations.
    #[doc(hidden)]
    pub fn with_fields(&self, fields: Vec<Field>) -> Result<Self> {
        let recoding = Recoding::new(self.fields(), &fields)?;
        let derived = self.derived().map(|derived| derived.recoded(&recoding));
        self.with_columns(fields, derived.collect::<Result<Vec<_>>>()?)
    }

    /// The same given columns, with these derived ones in place of any others.
    ///
    /// # Errors
    /// If one does not suit its source.
    #[doc(hidden)]
    pub fn with_derived(&self, derived: impl IntoIterator<Item = Derived>) -> Result<Self> {
        self.with_columns(self.fields().into(), derived)
    }

    fn with_columns(
        &self,
        mut fields: Vec<Field>,
        derived: impl IntoIterator<Item = Derived>,
    ) -> Result<Self> {
        fields.extend(derived.into_iter().map(|it| Field::new("", ColumnKind::Derived(it))));
        Self::new(fields, &self.target, self.classes.clone())
    }

    /// A schema with the categories and derived columns of both, unless they differ in given columns,
    /// missing markers or target.
    #[doc(hidden)]
    pub fn union(&self, other: &Self) -> Option<Self> {
        let shape = |it: &Self| (it.given, it.target.clone(), it.classes.clone());
        let fields =
            self.fields().iter().zip(other.fields()).map(|(ours, theirs)| ours.union(theirs));
        let fields = fields.collect::<Option<Vec<_>>>().filter(|_| shape(self) == shape(other))?;
        let [ours, theirs] = [self, other].map(|it| it.with_fields(fields.clone()).ok());
        let derived = BTreeSet::from_iter(ours?.derived().chain(theirs?.derived()).cloned());
        self.with_columns(fields, derived).ok()
    }

    /// Whether any column has a number or a date that counts as missing.
    #[doc(hidden)]
    #[inline]
    pub fn has_missing_values(&self) -> bool {
        self.has_missing_values
    }

    /// Whether numbers can be read as they are given: no column has categories or missing markers.
    #[doc(hidden)]
    pub fn takes_numbers_as_given(&self) -> bool {
        !self.has_levels && !self.has_missing_values
    }

    /// Refuses sparse rows if they would be [misread](Notation::with_dense).
    #[doc(hidden)]
    pub fn check_sparse_rows(&self) -> Result<()> {
        let problem = "this model takes no sparse rows, since XGBoost reads what they leave out as missing, and not \
                       as 0; give dense rows with missing values in those places";
        let is_dense = self.described_fields().first().is_some_and(|it| it.notation().is_dense());
        if is_dense { Err(Error::Unsuitable(problem.into())) } else { Ok(()) }
    }

    /// [All the fields](Self::all_fields), to keep.
    pub(crate) fn shared_fields(&self) -> Arc<Fields> {
        Arc::clone(&self.fields)
    }

    /// Whether all the fields of both are equal.
    #[doc(hidden)]
    pub fn has_fields_of(&self, other: &Self) -> bool {
        self.fields == other.fields
    }

    /// The number of [given columns](Self::fields).
    #[doc(hidden)]
    #[inline]
    pub fn width(&self) -> usize {
        self.given
    }

    /// The number of [all columns](Self::all_fields).
    #[doc(hidden)]
    #[inline]
    pub fn full_width(&self) -> usize {
        self.fields.count
    }

    /// All the fields, or none where each is known to be just a column of numbers. Looking here for
    /// anything else spares a wide matrix its names.
    #[doc(hidden)]
    #[inline]
    pub fn described_fields(&self) -> &[Field] {
        if self.fields.are_numbered { &[] } else { &self.fields }
    }

    /// The fields after the given ones.
    #[doc(hidden)]
    #[inline]
    pub fn derived_fields(&self) -> &[Field] {
        self.described_fields().get(self.given..).unwrap_or_default()
    }

    /// The columns that a model is given.
    #[inline]
    pub fn fields(&self) -> &[Field] {
        &self.fields[..self.given]
    }

    /// Those, and then the [derived](Derived) ones: the order in which conditions number them.
    #[inline]
    pub fn all_fields(&self) -> &[Field] {
        &self.fields
    }

    /// The name of the target.
    pub fn target_name(&self) -> &str {
        &self.target
    }

    /// The classes, unless the target is numeric.
    pub fn classes(&self) -> Option<&Classes> {
        self.classes.as_ref()
    }

    /// The number of classes: 0 for a numeric target.
    pub fn class_count(&self) -> usize {
        self.classes.as_ref().map_or(0, |classes| classes.labels().len())
    }

    /// The length of one row's answer: a probability for each class, or one number.
    pub fn outputs(&self) -> usize {
        self.class_count().max(1)
    }

    /// Whether the target is classes or numbers.
    pub fn task(&self) -> Task {
        if self.classes.is_some() { Task::Classification } else { Task::Regression }
    }

    /// The column of this name, in another letter case if that is unambiguous.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.index.get_or_init(|| NameIndex::new(self.fields().iter().map(Field::name))).find(name)
    }

    /// What [`find`](Self::find) gives, or else the error for an unknown column.
    #[doc(hidden)]
    pub fn require(&self, name: &str) -> Result<usize> {
        let unknown = || Error::unknown_column(name, self.fields().iter().map(|it| it.name()));
        self.find(name).ok_or_else(unknown)
    }

    /// The same under other names, which are for showing: the classes keep their order.
    #[doc(hidden)]
    pub fn renamed(&self, columns: Option<&[String]>, classes: Option<&[String]>) -> Result<Self> {
        let (mut fields, mut own) = (self.fields.to_vec(), self.classes.clone());
        if let Some(names) = columns {
            Error::check_length("the list of column names", names.len(), self.given)?;
            fields.iter_mut().zip(names).for_each(|(field, name)| field.name = name[..].into());
        }
        if let Some(names) = classes {
            Error::check_length("the list of class names", names.len(), self.class_count())?;
            check_distinct(names.iter().map(String::as_str))?;
            own = own.map(|_| Classes::in_order(names));
        }
        Self::new(fields, &self.target, own)
    }

    /// For each column of the schema, its position among `names`. An exact name wins;
    /// another letter case counts where it is unambiguous on both sides.
    #[doc(hidden)]
    pub fn positions(&self, names: &[&str]) -> Vec<Option<usize>> {
        // The usual case needs no index, which would outweigh a sparse table.
        if self.fields().iter().map(Field::name).eq(names.iter().copied()) {
            return (0..self.given).map(Some).collect();
        }
        let (theirs, mut positions) =
            (NameIndex::new(names.iter().copied()), vec![None; self.given]);
        for (at, column) in
            names.iter().enumerate().filter_map(|(at, it)| Some((at, self.find(it)?)))
        {
            if theirs.find(self.fields[column].name()) == Some(at) {
                positions[column] = Some(at);
            }
        }
        positions
    }
}

impl PartialEq for Schema {
    fn eq(&self, other: &Self) -> bool {
        (&self.fields, &self.target, &self.classes)
            == (&other.fields, &other.target, &other.classes)
    }
}

impl Eq for Schema {}
