//! The layouts for serving against `Condition::route`, where their narrow numbers could go wrong.

use dt_core::internal::Random;
use dt_model::internal::Credit;
use dt_model::ndarray::Array2;
use dt_model::*;

/// Numbers at the edges of what an `f32` can tell apart.
const EDGES: [f64; 9] =
    [0.0, 5e-324, 1e-45, 0.1, 1.0, 1.7e9, f32::MAX as f64, 1e300, f64::INFINITY];

#[derive(Clone, Copy, Debug)]
struct Case {
    kind: Kind,
    numbers: usize,
    /// Those of one more column; 0 if there is none.
    levels: usize,
    depth: usize,
    trees: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Classes,
    Numbers,
    Boosted,
    /// Boosted, with vector leaves for so many classes.
    Vectors(usize),
}

/// Often an edge, or one of its neighbours in either precision.
fn number(random: &mut Random) -> f64 {
    let edge = EDGES[random.below(EDGES.len())] * [1.0, -1.0][random.below(2)];
    let single = edge as f32;
    let near = [edge, edge.next_up(), edge.next_down(), single.into(), single.next_up().into()];
    near.get(random.below(12)).copied().unwrap_or_else(|| random.unit() - 0.5)
}

fn level_name(code: usize) -> String {
    format!("{code:04}x")
}

impl Case {
    fn condition(self, random: &mut Random) -> Condition {
        if self.levels > 0 && random.below(3) == 0 {
            let last = random.below(self.levels) as u32;
            let levels = (0..=last).filter(|&it| it == last || random.below(2) == 0).collect();
            let others = [Side::Left, Side::Right][random.below(2)];
            return Condition::Subset { column: self.numbers, levels, others };
        }
        let missing = [Missing::Left, Missing::Right][random.below(2)];
        Condition::Threshold {
            column: random.below(self.numbers),
            threshold: number(random),
            missing,
        }
    }

    fn grow(self, random: &mut Random, depth: usize, nodes: &mut NodesBuilder) {
        let is_split = depth == self.depth || (depth > 0 && random.below(8) > 0);
        let first = random.below(3) as u32;
        let totals = Vec::from_iter((first..3).map(|class| ClassTotal { class, weight: 0.5 }));
        let numbers;
        let value = match self.kind {
            Kind::Vectors(classes) => {
                numbers = Vec::from_iter((0..classes).map(|_| random.unit()));
                Value::Numbers(&numbers)
            }
            Kind::Classes => Value::Classes(&totals),
            _ => Value::Number(random.unit()),
        };
        nodes.push(
            is_split.then(|| self.condition(random)),
            totals.len() as f64 / 2.0,
            None,
            value,
        );
        (0..2 * usize::from(is_split)).for_each(|_| self.grow(random, depth - 1, nodes));
    }

    fn model(self, random: &mut Random) -> Model {
        let numeric = |column| Field::new(format!("x{column}"), ColumnKind::Numeric);
        let levels = ColumnKind::Categorical(Levels::new((0..self.levels).map(level_name)));
        let text = (self.levels > 0).then(|| Field::new("text", levels));
        let fields = (0..self.numbers).map(numeric).chain(text).collect();
        let count = if let Kind::Vectors(classes) = self.kind { classes } else { 3 };
        let classes = (self.kind != Kind::Numbers).then(|| Classes::new(0..count).unwrap());
        let (schema, record) = (Schema::new(fields, "y", classes).unwrap(), Record::default());
        let trees = Vec::from_iter((0..self.trees).map(|_| {
            let mut nodes = NodesBuilder::new();
            self.grow(random, self.depth, &mut nodes);
            (nodes.finish().unwrap(), Credit::default())
        }));
        match self.kind {
            Kind::Boosted | Kind::Vectors(_) => {
                Boosted::new(schema, Link::Softmax, vec![0.5; count], trees, record).unwrap().into()
            }
            _ => Forest::new(schema, trees, record).unwrap().into(),
        }
    }

    fn rows(self, random: &mut Random, rows: usize, gaps: bool) -> Array2<f64> {
        Array2::from_shape_fn((rows, self.numbers + self.levels.min(1)), |(_, column)| match column
        {
            _ if gaps && random.below(8) == 0 => f64::NAN,
            _ if column == self.numbers => random.below(self.levels) as f64,
            _ => number(random),
        })
    }

    fn table(self, rows: &Array2<f64>) -> Table {
        let name = |code: &f64| (!code.is_nan()).then(|| level_name(*code as usize));
        let columns = rows.columns().into_iter().enumerate().map(|(column, values)| match column {
            _ if column == self.numbers => Column::categorical("text", values.iter().map(name)),
            _ => Column::numeric(format!("x{column}"), values.iter().copied()),
        });
        Table::new(columns.collect()).unwrap()
    }
}

/// The answers by the definition: each tree's leaf, added up in their order.
fn by_route(model: &Model, rows: &Array2<f64>) -> Vec<f64> {
    let (combination, width) = (model.combination(), model.schema().outputs());
    let mut answers = vec![0.0; rows.nrows() * width];
    for (row, sums) in rows.rows().into_iter().zip(answers.chunks_mut(width)) {
        for (tree, nodes) in model.trees().iter().enumerate() {
            let mut node = nodes.root();
            while let Route::Branch(branch) = node.route(|column| row[column]) {
                node = node.child(branch);
            }
            sums[combination.score_of(tree)] += node.number().unwrap_or(0.0);
            sums.iter_mut().zip(node.vector()).for_each(|(sum, number)| *sum += number);
            node.class_totals()
                .iter()
                .for_each(|it| sums[it.class as usize] += it.weight / node.weight());
        }
        combination.scores(sums);
        combination.link.apply(sums);
    }
    answers
}

fn check(case: Case, layouts: &str) {
    let random = &mut Random::new(case.trees as u64);
    let model = case.model(random);
    for (count, gaps, is_single) in
        [(1, true, false), (7, false, true), (300, false, false), (270, true, true)]
    {
        let rows = case.rows(random, count, gaps);
        let rows = if is_single { rows.mapv(|it| f64::from(it as f32)) } else { rows };
        let expected = by_route(&model, &rows);
        let mut found = vec![("a table", crate::prediction::batch(&model, &case.table(&rows)))];
        if case.levels == 0 {
            found.push(("doubles", crate::prediction::batch(&model, &rows)));
        }
        if case.levels == 0 && is_single {
            found.push(("singles", crate::prediction::batch(&model, &rows.mapv(|it| it as f32))));
        }
        let mut alone = vec![f64::NAN; expected.len()];
        for (row, answer) in rows.rows().into_iter().zip(alone.chunks_mut(expected.len() / count)) {
            model.predict_row(&row.to_vec(), answer).unwrap();
        }
        for (source, answers) in found.into_iter().chain([("single rows", alone)]) {
            assert!(answers == expected, "{case:?}: {count} rows from {source}");
        }
    }
    assert!(format!("{model:?}").contains(&format!("layouts: {layouts}")), "{case:?}");
}

#[test]
fn packed_trees_answer_as_their_conditions_say() {
    for kind in [Kind::Classes, Kind::Numbers, Kind::Vectors(5)] {
        for (numbers, levels, trees) in
            [(1, 0, 1), (4, 0, 5), (2, 30, 6), (3, 31, 4), (2, 32, 3), (200, 300, 9)]
        {
            check(Case { kind, numbers, levels, depth: 11, trees }, r#"["packed"]"#);
        }
    }
}

#[test]
fn recurring_thresholds_are_told_from_their_nearest_neighbours() {
    let thresholds = [0.1_f64.next_down(), 0.1, 0.1_f64.next_up(), -0.0, 0.0, f64::INFINITY];
    let leaf = |class| [ClassTotal { class, weight: 1.0 }];
    let stump = |at: usize| {
        let missing = [Missing::Left, Missing::Right][at % 7 % 2];
        let test = Condition::Threshold { column: 0, threshold: thresholds[at % 6], missing };
        let mut nodes = NodesBuilder::new();
        nodes.push(Some(test), 2.0, None, Value::Classes(&[leaf(0), leaf(1)].concat()));
        (0..2).for_each(|class| _ = nodes.push(None, 1.0, None, Value::Classes(&leaf(class))));
        (nodes.finish().unwrap(), Credit::default())
    };
    let fields = vec![Field::new("x0", ColumnKind::Numeric)];
    let schema = Schema::new(fields, "y", Some(Classes::new(0..2).unwrap())).unwrap();
    let forest =
        Forest::new(schema, Vec::from_iter((0..37).map(stump)), Record::default()).unwrap();
    let values = thresholds.iter().flat_map(|it| [it.next_down(), *it, it.next_up()]);
    let rows = ndarray::Array1::from_iter(values.chain([f64::NAN])).insert_axis(ndarray::Axis(1));
    let expected = by_route(&forest, &rows);
    assert_eq!(crate::prediction::batch(&forest, &rows), expected);
    for (&value, expected) in rows.iter().zip(expected.chunks(2)) {
        let mut answer = [0.0; 2];
        forest.predict_row(&[value], &mut answer).unwrap();
        assert_eq!(answer, expected, "{value}");
    }
}

#[test]
fn swept_trees_answer_as_their_conditions_say() {
    // The 60 trees have more thresholds in a column than one plane can tell apart.
    for (numbers, levels, depth, trees) in [(1, 0, 6, 60), (3, 300, 8, 6), (5, 2, 1, 300)] {
        for kind in [Kind::Numbers, Kind::Boosted].into_iter().chain([2, 4, 35].map(Kind::Vectors))
        {
            check(Case { kind, numbers, levels, depth, trees }, r#"["packed", "sweep"]"#);
        }
    }
}

#[test]
fn a_row_that_is_far_wider_than_its_descents_is_read_in_place() {
    check(Case { kind: Kind::Classes, numbers: 200, levels: 0, depth: 5, trees: 2 }, "[]");
    check(Case { kind: Kind::Vectors(3), numbers: 200, levels: 0, depth: 11, trees: 2 }, "[]");
}

#[test]
fn sparse_rows_answer_as_their_conditions_say() {
    let random = &mut Random::new(0);
    // The rows are filled in, have a slot for each column, and share slots.
    for (numbers, values) in [(6, 3), (100, 3), (5000, 2)] {
        for kind in [Kind::Classes, Kind::Numbers, Kind::Boosted, Kind::Vectors(4)] {
            let case = Case { kind, numbers, levels: 0, depth: 7, trees: 6 };
            let (model, mut rows) = (case.model(random), Array2::zeros((150, numbers)));
            let tested = Vec::from_iter((0..numbers).filter(|&at| model.tested_columns()[at]));
            let (mut columns, mut stored) = (Vec::new(), Vec::new());
            for entry in 0..150 * values {
                let column = tested[random.below(tested.len())];
                let value = if random.below(8) == 0 { f64::NAN } else { number(random) };
                rows[[entry / values, column]] += value;
                columns.push(column);
                stored.push(value);
            }
            let starts = Vec::from_iter((0..=150).map(|row| row * values));
            let sparse = SparseRows::from_csr(numbers, &starts, &columns, &stored).unwrap();
            let table = Table::from_csr(numbers, &starts, &columns, &stored).unwrap();
            let expected = by_route(&model, &rows);
            assert!(crate::prediction::batch(&model, &sparse) == expected, "{case:?}");
            assert!(crate::prediction::batch(&model, &table) == expected, "{case:?}");
            assert_eq!(model.apply(&sparse).unwrap(), model.apply(&rows).unwrap());
        }
    }
}

#[test]
fn a_code_that_is_no_level_goes_as_its_condition_says() {
    let case = Case { kind: Kind::Numbers, numbers: 1, levels: 5, depth: 4, trees: 20 };
    let model = case.model(&mut Random::new(0));
    model.named_row(&["x0", "text"]).unwrap();
    for code in [-1.0, 2.5, 5.0, 64.0, 1e30, f64::NEG_INFINITY] {
        let mut answer = [0.0];
        model.predict_row(&[0.25, code], &mut answer).unwrap();
        assert_eq!(answer[..], by_route(&model, &ndarray::array![[0.25, code]]), "{code}");
    }
}
