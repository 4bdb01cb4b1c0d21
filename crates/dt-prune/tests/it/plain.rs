//! Random tables, and random trees over them in a form that is easy to recurse on.

use dt_core::internal::Random;
use dt_core::{Condition, Dataset, Missing, Route};
use dt_model::{ClassTotal, Node, NodesBuilder, Record, Tree, Value};

pub(crate) type Parts = Vec<(usize, f64)>;

/// Two numeric and two text columns, which the target partly follows.
pub(crate) fn table(seed: u64, rows: usize, gaps: f64, classes: bool) -> Dataset {
    let mut random = Random::new(seed);
    let cells: Vec<Vec<usize>> =
        [12, 12, 4, 5].map(|bound| (0..rows).map(|_| random.below(bound)).collect()).into();
    let y: Vec<usize> = (0..rows)
        .map(|row| (cells[0][row] / 6 + cells[2][row] / 2 + random.below(8) / 7) % 3)
        .collect();
    let mut builder = Dataset::builder();
    for (column, cells) in cells.iter().enumerate() {
        let cells = cells.iter().map(|&cell| (random.unit() >= gaps).then_some(cell));
        let name = format!("x{column}");
        builder = match column {
            0 | 1 => builder.numeric(name, cells.map(|cell| cell.map_or(f64::NAN, |x| x as f64))),
            _ => builder.categorical(name, cells.map(|cell| cell.map(|x| x.to_string()))),
        };
    }
    let builder = match classes {
        true => builder.classes("y", y),
        false => builder.numbers("y", y.iter().map(|&y| y as f64 + random.unit())),
    };
    builder.weights((0..rows).map(|_| [1.0, 1.0, 2.0, 0.5][random.below(4)])).build().unwrap()
}

pub(crate) fn all_rows(data: &Dataset) -> Parts {
    (0..data.rows()).map(|row| (row, data.weight(row))).collect()
}

pub(crate) fn weight(parts: &Parts) -> f64 {
    parts.iter().map(|part| part.1).sum()
}

pub(crate) fn class_weights(data: &Dataset, parts: &Parts) -> Vec<f64> {
    let mut weights = vec![0.0; data.schema().class_count()];
    parts.iter().for_each(|&(row, weight)| weights[data.target().codes()[row] as usize] += weight);
    weights
}

/// A tree's conditions. As in Weka, a multiway node has a branch for every level of its column.
#[derive(Clone, Default)]
pub(crate) struct Shape {
    pub(crate) condition: Option<Condition>,
    pub(crate) children: Vec<Shape>,
}

impl Shape {
    pub(crate) fn random(data: &Dataset, parts: &Parts, depth: usize, random: &mut Random) -> Self {
        let column = random.below(if data.schema().classes().is_some() { 4 } else { 2 });
        let condition = match data.schema().fields()[column].levels() {
            Some(all) => {
                Condition::Multiway { column, levels: (0..all.names().len() as u32).collect() }
            }
            None => {
                let threshold = random.below(11) as f64;
                Condition::Threshold { column, threshold, missing: Missing::Both }
            }
        };
        let mut shape = Self { condition: Some(condition), children: Vec::new() };
        let branches = shape.divide(data, parts);
        if depth == 0 || branches.iter().all(Vec::is_empty) {
            return Self::default();
        }
        if branches.iter().filter(|branch| !branch.is_empty()).count() < 2 {
            return Self::random(data, parts, depth - 1, random);
        }
        shape.children =
            branches.iter().map(|b| Self::random(data, b, depth - 1, random)).collect();
        shape
    }

    pub(crate) fn divide(&self, data: &Dataset, parts: &Parts) -> Vec<Parts> {
        let Some(condition) = &self.condition else { return Vec::new() };
        let route =
            |row: usize| condition.route(data.table().columns()[condition.column()].values()[row]);
        let going =
            |to| parts.iter().copied().filter(|part| route(part.0) == to).collect::<Parts>();
        let missing = going(Route::All);
        let branch = |branch| {
            let mut own = going(Route::Branch(branch));
            if !own.is_empty() {
                let share = weight(&own) / (weight(parts) - weight(&missing));
                own.extend(missing.iter().map(|&(row, weight)| (row, weight * share)));
            }
            own
        };
        (0..condition.branches()).map(branch).collect()
    }

    /// The model of this shape, with Gini or the variance as its impurity.
    pub(crate) fn fill(&self, data: &Dataset) -> Tree {
        let mut builder = NodesBuilder::new();
        self.push(data, &all_rows(data), &mut builder);
        Tree::new(data.schema().clone(), builder.finish().unwrap(), Record::default()).unwrap()
    }

    fn push(&self, data: &Dataset, parts: &Parts, builder: &mut NodesBuilder) {
        let (total, branches) = (weight(parts), self.divide(data, parts));
        let mut condition = self.condition.clone();
        if let Some(Condition::Multiway { levels, .. }) = &mut condition {
            *levels =
                levels.iter().copied().filter(|&l| !branches[l as usize].is_empty()).collect();
        }
        if data.schema().classes().is_some() {
            let weights = class_weights(data, parts);
            let gini = 1.0 - weights.iter().map(|weight| (weight / total).powi(2)).sum::<f64>();
            let classes =
                weights.iter().zip(0..).map(|(&weight, class)| ClassTotal { class, weight });
            let classes: Vec<_> = classes.filter(|class| class.weight > 0.0).collect();
            builder.push(condition, total, Some(gini), Value::Classes(&classes));
        } else {
            let mean_of = |f: &dyn Fn(f64) -> f64| {
                parts.iter().map(|&(row, w)| w * f(data.target().numbers()[row])).sum::<f64>()
                    / total
            };
            let mean = mean_of(&|y| y);
            builder.push(
                condition,
                total,
                Some(mean_of(&|y| (y - mean).powi(2))),
                Value::Number(mean),
            );
        }
        for (child, parts) in self.children.iter().zip(&branches).filter(|(_, b)| !b.is_empty()) {
            child.push(data, parts, builder);
        }
    }
}

/// A table and the shape of a tree on it. Odd seeds have gaps.
pub(crate) fn case(seed: u64, rows: usize, depth: usize, classes: bool) -> (Dataset, Shape) {
    let data = table(seed, rows, 0.15 * (seed % 2) as f64, classes);
    let shape = Shape::random(&data, &all_rows(&data), depth, &mut Random::new(!seed));
    (data, shape)
}

/// The (cost, leaves) of every subtree, given each node's cost as a leaf and as an inner node.
/// Of those with equally many leaves, only the cheapest is listed.
pub(crate) fn subtrees(node: Node<'_>, costs: &dyn Fn(Node<'_>) -> [f64; 2]) -> Vec<(f64, usize)> {
    let [as_leaf, inner] = costs(node);
    let mut all = if node.is_leaf() { Vec::new() } else { vec![(inner, 0)] };
    for child in node.children() {
        let own = subtrees(child, costs);
        all = all.iter().flat_map(|a| own.iter().map(move |b| (a.0 + b.0, a.1 + b.1))).collect();
        all.sort_by(|a, b| a.1.cmp(&b.1).then(a.0.total_cmp(&b.0)));
        all.dedup_by_key(|subtree| subtree.1);
    }
    all.insert(0, (as_leaf, 1));
    all
}

/// Every stored node can be reached from the root.
pub(crate) fn assert_no_dead_nodes(tree: &Tree) {
    assert_eq!(tree.nodes().walk().count(), tree.nodes().count());
}
