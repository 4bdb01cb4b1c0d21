//! The columns of an import, and its tests as conditions on them.

use std::collections::BTreeMap;
use std::sync::Arc;

use dt_core::internal::tidy;
use dt_core::{
    Codes, ColumnKind, Condition, Derived, Field, Levels, Missing, Notation, Schema, Side,
};

use super::{Draft, Split, Test, damaged, refusal};
use crate::Result;

/// A split may list all the categories that its library left out, so a small file can ask for very many.
const MOST_LISTED: usize = 1 << 26;

/// How a library reads a column.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Reading {
    /// As numbers. If a split lists categories, they are the codes of those.
    #[default]
    Numbers,
    /// As numbers, of which 0 is missing.
    Nonzero,
    /// As the categories of these names, whose codes are their positions. Any other is missing.
    Named(Vec<String>),
    /// The same, where training had more categories than these.
    Unlisted(Vec<String>),
}

pub(super) struct Columns {
    /// It has no target yet.
    pub(super) schema: Schema,
    /// For a column that is read through a derived one, the position of that.
    derived: BTreeMap<usize, usize>,
    /// For a column of names, our code for each of the library's.
    recoded: BTreeMap<usize, Vec<u32>>,
    listed: usize,
}

impl Columns {
    pub(super) fn new(draft: &Draft) -> Result<Self> {
        let mut coded = BTreeMap::<usize, Vec<u32>>::new();
        for split in
            draft.trees.iter().flat_map(|tree| &tree.nodes).filter_map(|node| node.split.as_ref())
        {
            if let Test::Among(codes) | Test::NotAmong(codes) = &split.test {
                coded.entry(split.column).or_default().extend(codes);
            }
        }
        let (mut fields, mut derived, mut recoded) = (Vec::new(), BTreeMap::new(), BTreeMap::new());
        for (column, (name, reading)) in draft.columns.iter().enumerate() {
            let name = if name.is_empty() { format!("x{column}") } else { name.clone() };
            let mut field = Field::new(&name, ColumnKind::Numeric);
            match (reading, coded.remove(&column)) {
                (Reading::Named(names) | Reading::Unlisted(names), _) => {
                    let levels = Levels::tidied(names.iter().map(String::as_str));
                    let codes = Vec::from_iter(
                        names.iter().filter_map(|it| Some(levels.code(&tidy(it))? as u32)),
                    );
                    if levels.names().len() < names.len() {
                        let what = format!(
                            "with categories of {name:?} that are blank, or differ only in padding"
                        );
                        return Err(refusal(draft.library, what));
                    }
                    recoded.insert(column, codes);
                    field = field.with_levels(
                        levels.with_dropped(matches!(reading, Reading::Unlisted(_)).into()),
                    );
                }
                (_, Some(codes)) => {
                    _ = derived.insert(
                        column,
                        Derived::Code(column, Arc::new(Codes::new(codes, draft.is_single))),
                    )
                }
                (Reading::Nonzero, _) => _ = derived.insert(column, Derived::Nonzero(column)),
                (Reading::Numbers, _) => {}
            }
            let notation = Notation::default()
                .with_missing_values(draft.marker.filter(|_| field.levels().is_none()));
            fields.push(field.with_notation(notation.with_dense(draft.is_dense && column == 0)));
        }
        let places = derived.keys().copied().zip(fields.len()..).collect();
        fields.extend(derived.into_values().map(|it| Field::new("", ColumnKind::Derived(it))));
        Ok(Self { schema: Schema::new(fields, "y", None)?, derived: places, recoded, listed: 0 })
    }

    pub(super) fn condition(&mut self, split: &Split) -> Result<Condition> {
        if split.column >= self.schema.width() {
            return Err(damaged("a split tests a column that the model lacks"));
        }
        let column = self.derived.get(&split.column).copied().unwrap_or(split.column);
        let (field, recoded) = (&self.schema.all_fields()[column], self.recoded.get(&column));
        let (mut levels, go_left): (Vec<u32>, _) = match (&split.test, field.derived(), recoded) {
            (&Test::AtMost(threshold), _, None) => {
                let missing = if split.missing_goes_left { Missing::Left } else { Missing::Right };
                return Ok(Condition::Threshold { column, threshold, missing });
            }
            // The library took the codes of an ordered category for numbers.
            (&Test::AtMost(threshold), _, Some(ours)) => (
                (0..)
                    .zip(ours)
                    .take_while(|&(code, _)| f64::from(code) <= threshold)
                    .map(|it| *it.1)
                    .collect(),
                true,
            ),
            (Test::Among(codes) | Test::NotAmong(codes), derived, ours) => {
                let level = |code: &u32| match derived {
                    Some(Derived::Code(_, all)) => {
                        all.listed().binary_search(code).ok().map(|it| it as u32)
                    }
                    _ => ours?.get(*code as usize).copied(),
                };
                (codes.iter().filter_map(level).collect(), matches!(split.test, Test::Among(_)))
            }
        };
        levels.sort_unstable();
        levels.dedup();
        // Our list has those that do not go with the missing values.
        let (count, is_turned) =
            (field.levels().map_or(0, |all| all.names().len()), go_left == split.missing_goes_left);
        self.listed += if is_turned { count } else { levels.len() };
        dt_core::Error::check_limit("categories in splits", self.listed, MOST_LISTED)?;
        if is_turned {
            levels =
                (0..count as u32).filter(|level| levels.binary_search(level).is_err()).collect();
        }
        let others = if split.missing_goes_left { Side::Left } else { Side::Right };
        Ok(Condition::Subset { column, levels: levels.into(), others })
    }
}
