//! The prediction kernel against a recursive walk, on random trees and rows.

use dt_core::internal::Random;
use dt_model::internal::Credit;
use dt_model::*;

const LEVELS: [&str; 4] = ["a", "b", "c", "d"];
const CLASSES: usize = 3;
/// Thresholds and values come from this one list, so that many values lie on a threshold.
const NUMBERS: [f64; 7] = [f64::NEG_INFINITY, -1.5, -0.0, 0.0, 5e-324, 2.0, f64::INFINITY];

/// What a case may hold, which decides the kernel's path.
#[derive(Clone, Copy, Debug)]
struct Case {
    task: Task,
    only_thresholds: bool,
    gaps: bool,
}

impl Case {
    fn schema(self) -> Schema {
        let fields = vec![
            Field::new("x", ColumnKind::Numeric),
            Field::new("untested", ColumnKind::Numeric),
            Field::new("z", ColumnKind::Numeric),
            Field::new("kind", ColumnKind::Categorical(Levels::new(LEVELS))),
        ];
        let classes =
            (self.task == Task::Classification).then(|| Classes::new(0..CLASSES).unwrap());
        Schema::new(fields, "y", classes).unwrap()
    }

    fn condition(self, random: &mut Random) -> Condition {
        let (column, first) = (2 * random.below(2), random.below(2) as u32);
        let levels = Box::from([first, first + 2]);
        match if self.only_thresholds { 0 } else { random.below(5) } {
            1 => Condition::Intervals { column, thresholds: [-1.5, 0.0, 2.0].into() },
            2 if self.task == Task::Classification => Condition::Multiway { column: 3, levels },
            3 => {
                let others = [Side::Left, Side::Right][random.below(2)];
                Condition::Subset { column: 3, levels, others }
            }
            _ => Condition::Threshold {
                column,
                threshold: NUMBERS[random.below(NUMBERS.len())],
                missing: [Missing::Left, Missing::Right, Missing::Both][random.below(3)],
            },
        }
    }

    fn grow(self, random: &mut Random, depth: usize, nodes: &mut NodesBuilder) {
        let condition = (depth > 0 && random.below(6) > 0).then(|| self.condition(random));
        let branches = condition.as_ref().map_or(0, Condition::branches);
        let first = random.below(CLASSES);
        let totals: Vec<ClassTotal> = (first..=first + random.below(CLASSES - first))
            .map(|class| ClassTotal { class: class as u32, weight: 0.1 + random.unit() })
            .collect();
        let value = match self.task {
            Task::Classification => Value::Classes(&totals),
            Task::Regression => Value::Number(random.unit() - 0.5),
        };
        nodes.push(condition, totals.iter().map(|total| total.weight).sum(), None, value);
        (0..branches).for_each(|_| self.grow(random, depth - 1, nodes));
    }

    fn model(self, random: &mut Random, trees: usize) -> Model {
        let mut tree = || {
            let mut nodes = NodesBuilder::new();
            self.grow(random, 4, &mut nodes);
            nodes.finish().unwrap()
        };
        if trees == 1 {
            return Tree::new(self.schema(), tree(), Record::default()).unwrap().into();
        }
        let trees = (0..trees).map(|_| (tree(), Credit::default())).collect();
        Forest::new(self.schema(), trees, Record::default()).unwrap().into()
    }

    /// Rows as the schema codes them.
    fn rows(self, random: &mut Random, rows: usize) -> Vec<[f64; 4]> {
        let mut value = |column| match column {
            _ if self.gaps && random.below(6) == 0 => f64::NAN,
            3 => random.below(LEVELS.len()) as f64,
            _ => NUMBERS[random.below(NUMBERS.len())],
        };
        (0..rows).map(|_| std::array::from_fn(&mut value)).collect()
    }
}

fn table(rows: &[[f64; 4]]) -> Table {
    let numeric = |name, column: usize| Column::numeric(name, rows.iter().map(|row| row[column]));
    let kinds = rows.iter().map(|row| (!row[3].is_nan()).then(|| LEVELS[row[3] as usize]));
    Table::new(vec![Column::categorical("kind", kinds), numeric("z", 2), numeric("x", 0)]).unwrap()
}

/// Adds `share` of the answer below `node`, straight from the definition.
fn walk(node: Node<'_>, row: &[f64], share: f64, answer: &mut [f64]) {
    match node.condition().map_or(Route::Stop, |test| test.route(row[test.column()])) {
        Route::Branch(branch) => walk(node.child(branch), row, share, answer),
        Route::All => {
            let total: f64 = node.children().map(|child| child.weight()).sum();
            for child in node.children() {
                walk(child, row, share * child.weight() / total, answer);
            }
        }
        Route::Stop => {
            answer[0] += share * node.number().unwrap_or(0.0);
            for total in node.class_totals() {
                answer[total.class as usize] += share * total.weight / node.weight();
            }
        }
    }
}

pub(crate) fn batch(model: &Model, table: &impl Input) -> Vec<f64> {
    match model.schema().task() {
        Task::Classification => model.predict_proba(table).unwrap().into_iter().collect(),
        Task::Regression => model.predict(table).unwrap().numbers().to_vec(),
    }
}

fn bits(numbers: &[f64]) -> Vec<u64> {
    numbers.iter().map(|number| number.to_bits()).collect()
}

/// Models and rows of every case, with counts on both sides of the kernel's block sizes.
fn for_each_sample(check: impl Fn(&Model, &[[f64; 4]], &str)) {
    let mut random = Random::new(0);
    for task in [Task::Classification, Task::Regression] {
        for (only_thresholds, gaps) in [(true, false), (true, true), (false, false), (false, true)]
        {
            let case = Case { task, only_thresholds, gaps };
            for (trees, rows) in [(1, 0), (1, 1), (1, 65), (1, 2500), (3, 200), (70, 130)] {
                let (model, rows) = (case.model(&mut random, trees), case.rows(&mut random, rows));
                check(&model, &rows, &format!("{case:?}, {trees} trees, {} rows", rows.len()));
            }
        }
    }
}

#[test]
fn a_batch_answers_as_the_plain_walk() {
    for_each_sample(|model, rows, sample| {
        let (answers, width) = (batch(model, &table(rows)), model.schema().outputs());
        assert_eq!(answers.len(), rows.len() * width, "{sample}");
        for (row, answer) in rows.iter().zip(answers.chunks(width)) {
            let (mut walked, share) = (vec![0.0; width], 1.0 / model.trees().len() as f64);
            model.trees().iter().for_each(|nodes| walk(nodes.root(), row, share, &mut walked));
            let agree = walked.iter().zip(answer).all(|(a, b)| (a - b).abs() < 1e-12);
            assert!(agree, "{sample}: {row:?} gives {answer:?}, not {walked:?}");
        }
    });
}

#[test]
fn a_row_has_the_same_bits_alone_and_in_a_batch_on_any_number_of_threads() {
    let pools = [1, 4].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build());
    for_each_sample(|model, rows, sample| {
        let width = model.schema().outputs();
        let mut alone = vec![f64::NAN; rows.len() * width];
        for (row, answer) in rows.iter().zip(alone.chunks_mut(width)) {
            model.predict_row(row, answer).unwrap();
        }
        for pool in &pools {
            let together = pool.as_ref().unwrap().install(|| batch(model, &table(rows)));
            assert!(bits(&together) == bits(&alone), "{sample}");
        }
    });
}

#[test]
fn the_predicted_class_is_the_likeliest() {
    for_each_sample(|model, rows, sample| {
        if model.schema().task() == Task::Classification {
            let (table, mut answer) = (table(rows), [0.0; CLASSES]);
            let predicted = model.predict(&table).unwrap();
            assert_eq!(predicted.rows(), rows.len(), "{sample}");
            for (row, &class) in rows.iter().zip(predicted.codes()) {
                model.predict_row(row, &mut answer).unwrap();
                let highest = answer.into_iter().fold(0.0, f64::max);
                let first = answer.iter().position(|&share| share > highest - 1e-12);
                assert_eq!(Some(class as usize), first, "{sample}: {answer:?}");
            }
        }
    });
}

#[test]
fn a_row_or_an_output_of_the_wrong_length_is_refused() {
    let tree = crate::loans::tree();
    crate::assert_refused(tree.predict_row(&[0.0; 2], &mut [0.0; 2]), "the row has 2 values");
    crate::assert_refused(tree.predict_row(&[0.0; 3], &mut [0.0]), "the output has 1 values");
}
