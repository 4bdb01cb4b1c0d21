use dt_core::Input;
use dt_core::internal::Random;
use dt_core::{Column, Table};
use dt_explain::{Error, Model, Observer, Shap};
use dt_model::internal::Credit;
use dt_model::ndarray::{Array2, Axis, array};
use dt_model::{
    Boosted, Classes, Condition, Field, Forest, Link, Missing, Node, Nodes, NodesBuilder, Record,
    Route, Schema, Side, Tree, Value,
};

use crate::trees::*;

const LEVELS: [&str; 4] = ["a", "b", "c", "d"];

/// Even columns are numbers from 0 to 4, and odd ones have four levels.
fn schema(columns: usize, classes: usize) -> Schema {
    let field = |at: usize| match at % 2 {
        0 => numeric(&format!("x{at}")),
        _ => categorical(&format!("x{at}"), &LEVELS),
    };
    let classes = (classes > 0).then(|| Classes::new(0..classes).unwrap());
    Schema::new((0..columns).map(field).collect(), "y", classes).unwrap()
}

fn random_table(schema: &Schema, rows: usize, random: &mut Random) -> Table {
    let column = |field: &Field| {
        let draws = (0..rows).map(|_| random.below(5));
        match field.levels() {
            Some(_) => Column::categorical(field.name(), draws.map(|at| LEVELS.get(at))),
            None => {
                Column::numeric(field.name(), draws.map(|at| [0.0, 1.0, 2.5, 4.0, f64::NAN][at]))
            }
        }
    };
    Table::new(schema.fields().iter().map(column).collect()).unwrap()
}

fn random_condition(schema: &Schema, random: &mut Random) -> Option<Condition> {
    let column = random.below(schema.fields().len());
    let levels: &[u32] = [&[0, 2][..], &[1, 2, 3], &[0, 1, 2, 3], &[1, 3]][random.below(4)];
    match (column % 2, random.below(4)) {
        (0, 3) => Some(Condition::Intervals { column, thresholds: [0.5, 2.5].into() }),
        (0, gap) => {
            cut(column, random.below(4) as f64, [Missing::Left, Missing::Right, Missing::Both][gap])
        }
        (_, 0 | 1) if schema.class_count() > 0 => multiway(column, levels),
        _ => subset(column, levels, [Side::Left, Side::Right][random.below(2)]),
    }
}

/// Nothing makes these weights add up from children to parents, and nothing may rely on it.
fn random_nodes(schema: &Schema, max_depth: usize, random: &mut Random) -> Nodes {
    let (mut nodes, mut pending) = (NodesBuilder::new(), vec![0]);
    while let Some(depth) = pending.pop() {
        let splits = depth < max_depth && random.below(max_depth + 4) > depth;
        let condition = random_condition(schema, random).filter(|_| splits);
        pending.extend(vec![depth + 1; condition.as_ref().map_or(0, Condition::branches)]);
        if schema.class_count() == 0 {
            nodes.push(condition, 0.1 + random.unit(), None, Value::Number(random.unit()));
        } else {
            let mut weights = vec![0.0; schema.class_count()];
            (0..2).for_each(|_| weights[random.below(schema.class_count())] += 0.1 + random.unit());
            push(&mut nodes, (condition, &weights));
        }
    }
    nodes.finish().unwrap()
}

fn random_forest(schema: Schema, trees: usize, depth: usize, random: &mut Random) -> Forest {
    let trees =
        (0..trees).map(|_| (random_nodes(&schema, depth, random), Credit::default())).collect();
    Forest::new(schema, trees, Record::default()).unwrap()
}

/// A model of three rounds for each link, with the number of its scores.
fn random_boosted(random: &mut Random) -> [(Boosted, usize); 7] {
    let shapes = [
        (Link::Identity, 0, 1, 1),
        (Link::Exp, 0, 1, 1),
        (Link::Logistic, 2, 1, 1),
        (Link::Softmax, 2, 2, 2),
        (Link::Softmax, 4, 4, 4),
        (Link::Softmax, 2, 2, 1),
        (Link::Softmax, 4, 4, 1),
    ];
    shapes.map(|(link, classes, scores, per_round)| {
        let start = (0..scores).map(|_| random.unit() - 2.0).collect();
        let tree = |_| {
            let nodes = random_nodes(&schema(5, 0), 5, random);
            let nodes = if per_round < scores {
                with_vectors(&nodes, scores, |_, _| random.unit())
            } else {
                nodes
            };
            (nodes, Credit::default())
        };
        let trees = (0..3 * per_round).map(tree).collect();
        (Boosted::new(schema(5, classes), link, start, trees, Record::default()).unwrap(), scores)
    })
}

/// The prediction when only the columns in the bit set `known` are.
fn expectation(node: Node<'_>, row: &[f64], known: usize, output: usize) -> f64 {
    let route = match node.condition() {
        Some(test) if known >> test.column() & 1 == 0 => Route::All,
        _ => node.route(|column| row[column]),
    };
    let below = |child| expectation(child, row, known, output);
    match route {
        Route::Branch(branch) => below(node.child(branch)),
        Route::All => node.shares().map(|(child, share)| share * below(child)).sum(),
        Route::Stop => node.number().or(node.vector().get(output).copied()).unwrap_or_else(|| {
            let own = node.class_totals().iter().find(|entry| entry.class as usize == output);
            own.map_or(0.0, |entry| entry.weight / node.weight())
        }),
    }
}

/// The prediction for each bit set of known columns.
fn worths(model: &Model, row: &[f64], output: usize) -> Vec<f64> {
    let worth = |known| {
        let trees = model.trees().iter().map(|it| expectation(it.root(), row, known, output));
        match model.as_boosted().map(|it| (it.start(), it.trees_per_round())) {
            Some((start, step)) => {
                start[output] + trees.skip(output % step).step_by(step).sum::<f64>()
            }
            None => trees.sum::<f64>() / model.trees().len() as f64,
        }
    };
    (0..1 << row.len()).map(worth).collect()
}

fn factorial(n: usize) -> f64 {
    (1..=n).product::<usize>() as f64
}

/// Half of Shapley's interaction index of two columns.
fn interaction(worths: &[f64], one: usize, other: usize) -> f64 {
    let (columns, one, other) = (worths.len().ilog2() as usize, 1 << one, 1 << other);
    let gain = |known: usize| {
        let size = known.count_ones() as usize;
        let orders = factorial(size) * factorial(columns - size - 2) / factorial(columns - 1);
        orders
            * (worths[known | one | other] - worths[known | one] - worths[known | other]
                + worths[known])
    };
    (0..worths.len()).filter(|known| known & (one | other) == 0).map(gain).sum::<f64>() / 2.0
}

/// The base and the Shapley values, from their definition.
fn brute_force(model: &Model, row: &[f64], output: usize) -> (f64, Vec<f64>) {
    let worths = worths(model, row, output);
    let shapley = |column: usize| {
        let gain = |known: usize| {
            let size = known.count_ones() as usize;
            let orders = factorial(size) * factorial(row.len() - size - 1) / factorial(row.len());
            orders * (worths[known | 1 << column] - worths[known])
        };
        (0..worths.len()).filter(|known| known >> column & 1 == 0).map(gain).sum()
    };
    (worths[0], (0..row.len()).map(shapley).collect())
}

#[track_caller]
fn assert_close(found: f64, expected: f64) {
    assert!(
        (found - expected).abs() <= 1e-12 * expected.abs().max(1.0),
        "{found} is not {expected}"
    );
}

#[test]
fn values_are_the_shapley_values_for_every_kind_of_split() {
    for seed in 0..60 {
        let mut random = Random::new(seed);
        let schema = schema(2 + random.below(5), [0, 1, 2, 3, 4][seed as usize % 5]);
        let table = random_table(&schema, 6, &mut random);
        let forest = random_forest(schema, 1 + random.below(2), 5, &mut random);
        let (shap, bound) =
            (Shap::new(&forest).values(&table).unwrap(), forest.bind(&table).unwrap());
        for (row, values) in shap.values().outer_iter().enumerate() {
            for (output, values) in values.axis_iter(Axis(1)).enumerate() {
                let (base, expected) = brute_force(&forest, &bound.row(row), output);
                assert_close(shap.base()[output], base);
                values
                    .iter()
                    .zip(expected)
                    .for_each(|(&found, expected)| assert_close(found, expected));
            }
        }
    }
}

#[test]
fn interactions_are_those_of_their_definition_and_add_up_to_the_values() {
    for seed in 0..20 {
        let mut random = Random::new(seed);
        let forest =
            random_forest(schema(2 + random.below(5), seed as usize % 5), 2, 6, &mut random);
        let boosted = random_boosted(&mut random)[seed as usize % 7].0.clone();
        for model in [Model::from(forest), boosted.into()] {
            let table = random_table(model.schema(), 1 + seed as usize % 4, &mut random);
            let (shap, bound) = (Shap::new(&model), model.bind(&table).unwrap());
            let (found, values) =
                (shap.interactions(&table).unwrap(), shap.values(&table).unwrap());
            for ((row, column, output), &value) in values.values().indexed_iter() {
                assert_close(found.sum_axis(Axis(2))[[row, column, output]], value);
                let worths = worths(&model, &bound.row(row), output);
                for other in (0..model.schema().width()).filter(|&it| it != column) {
                    assert_close(
                        found[[row, column, other, output]],
                        interaction(&worths, column, other),
                    );
                }
            }
            let sizes = found.abs().mean_axis(Axis(3)).unwrap().mean_axis(Axis(0)).unwrap();
            let pairs = shap.strongest_pairs(&table).unwrap();
            pairs.iter().for_each(|pair| assert_close(pair.strength, 2.0 * sizes[pair.columns]));
            assert_close(
                pairs.iter().map(|it| it.strength).sum(),
                sizes.sum() - sizes.diag().sum(),
            );
            assert!(pairs.is_sorted_by(|a, b| a.strength >= b.strength));
        }
    }
}

#[test]
fn values_and_base_add_up_to_the_prediction() {
    let mut random = Random::new(1);
    let forest = random_forest(schema(30, 5), 3, 12, &mut random);
    let table = random_table(forest.schema(), 20, &mut random);
    let shap = Shap::new(&forest).values(&table).unwrap();
    for ((row, class), &probability) in forest.predict_proba(&table).unwrap().indexed_iter() {
        assert_close(
            shap.values().sum_axis(Axis(1))[[row, class]] + shap.base()[class],
            probability,
        );
    }
}

#[test]
fn a_boosted_model_has_the_shapley_values_of_each_score() {
    for seed in 0..6 {
        let mut random = Random::new(seed);
        for (model, scores) in random_boosted(&mut random) {
            let table = random_table(model.schema(), 6, &mut random);
            let (shap, bound) =
                (Shap::new(&model).values(&table).unwrap(), model.bind(&table).unwrap());
            assert_eq!((shap.values().dim(), shap.base().len()), ((6, 5, scores), scores));
            for ((row, column, score), &found) in shap.values().indexed_iter() {
                let (base, expected) = brute_force(&model, &bound.row(row), score);
                assert_close(shap.base()[score], base);
                assert_close(found, expected[column]);
            }
        }
    }
}

#[test]
fn the_link_takes_values_and_base_to_a_boosted_prediction() {
    let mut random = Random::new(7);
    for (model, _) in random_boosted(&mut random) {
        let table = random_table(model.schema(), 10, &mut random);
        let score = |class: Option<usize>, row: usize| {
            let shap = Shap::new(&model).class(class).values(&table).unwrap();
            assert_eq!(shap.values().dim(), (10, 5, 1));
            shap.base()[0] + shap.values().index_axis(Axis(0), row).sum()
        };
        let classes = model.schema().class_count();
        if classes == 0 {
            for (row, &number) in model.predict(&table).unwrap().numbers().iter().enumerate() {
                assert_close(
                    score(None, row),
                    if model.link() == Link::Exp { number.ln() } else { number },
                );
            }
            continue;
        }
        for ((row, class), &probability) in model.predict_proba(&table).unwrap().indexed_iter() {
            let exp = |class| score(Some(class), row).exp();
            let total = match model.link() {
                Link::Logistic => 1.0 + exp(class),
                _ => (0..classes).map(exp).sum(),
            };
            assert_close(exp(class) / total, probability);
        }
        assert!(Shap::new(&model).class(classes).values(&table).is_err());
    }
}

#[test]
fn one_class_alone_gets_the_values_that_it_has_among_all() {
    for classes in [2, 4] {
        let mut random = Random::new(2);
        let forest = random_forest(schema(6, classes), 3, 6, &mut random);
        let table = random_table(forest.schema(), 10, &mut random);
        let all = Shap::new(&forest).values(&table).unwrap();
        for class in 0..classes {
            let alone = Shap::new(&forest).class(class).values(&table).unwrap();
            assert_eq!(alone.values().dim(), (10, 6, 1));
            assert_close(alone.base()[0], all.base()[class]);
            let among = all.values().index_axis(Axis(2), class);
            alone.values().iter().zip(among).for_each(|(&a, &b)| assert_close(a, b));
        }
    }
}

#[test]
fn a_row_gets_the_same_values_alone_and_in_a_batch() {
    let mut random = Random::new(3);
    // Small trees are summed in groups, and in deep ones a row fails most columns before the end.
    for (classes, trees, depth) in [(0, 7, 5), (3, 7, 5), (3, 40, 1), (0, 2, 9)] {
        let forest = random_forest(schema(6, classes), trees, depth, &mut random);
        let table = random_table(forest.schema(), 300, &mut random);
        let batch = Shap::new(&forest).values(&table).unwrap();
        for (row, threads) in [(0, 1), (127, 2), (128, 3), (299, 8)] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let rows = table.select(&[row]).unwrap();
            let alone = pool.install(|| Shap::new(&forest).values(&rows)).unwrap();
            let among = batch.values().index_axis(Axis(0), row);
            assert_eq!(alone.values().index_axis(Axis(0), 0), among);
            assert_eq!(alone.base(), batch.base());
        }
        let no_rows = Shap::new(&forest).values(&table.select(&[]).unwrap()).unwrap();
        assert_eq!(no_rows.base(), batch.base());
    }
}

/// The tree is 1 where every column is 1, and each test halves the weight. The columns are
/// interchangeable, so they share the prediction less the base equally.
#[test]
fn columns_that_are_interchangeable_get_equal_parts_on_paths_of_any_length() {
    for columns in (1..=30).chain([60, 500]) {
        let mut nodes = NodesBuilder::new();
        for column in 0..columns {
            nodes.push(cut(column, 0.5, Missing::Left), 1.0, None, Value::Number(0.0));
            nodes.push(None, 1.0, None, Value::Number(0.0));
        }
        nodes.push(None, 1.0, None, Value::Number(1.0));
        let fields = (0..columns).map(|at| numeric(&at.to_string())).collect();
        let schema = Schema::new(fields, "y", None).unwrap();
        let tree = Tree::new(schema, nodes.finish().unwrap(), Record::default()).unwrap();
        let shap = Shap::new(&tree).values(&Array2::<f64>::ones((1, columns))).unwrap();
        let part = (1.0 - 0.5f64.powi(columns as i32)) / columns as f64;
        shap.values().iter().for_each(|&value| assert_close(value, part));
    }
}

#[test]
fn a_large_mean_and_a_rare_outlier_cost_the_other_columns_no_digits() {
    let values = |mean: f64| {
        let mut nodes = NodesBuilder::new();
        nodes.push(cut(0, 0.5, Missing::Left), 3.0, None, Value::Number(mean));
        nodes.push(None, 1e-30, None, Value::Number(1e15));
        nodes.push(cut(1, 0.5, Missing::Left), 3.0, None, Value::Number(mean));
        nodes.push(None, 2.0, None, Value::Number(mean));
        nodes.push(None, 1.0, None, Value::Number(mean + 3.0));
        let schema = Schema::new(vec![numeric("a"), numeric("b")], "y", None).unwrap();
        let tree = Tree::new(schema, nodes.finish().unwrap(), Record::default()).unwrap();
        Shap::new(&tree).values(&array![[1.0, 1.0]]).unwrap().into_values()
    };
    for mean in [0.0, 1e12] {
        assert_close(values(mean)[[0, 0, 0]], 0.0);
        assert_close(values(mean)[[0, 1, 0]], 2.0);
    }
}

#[test]
fn a_very_long_chain_is_explained() {
    let tree = ladder(numeric("x"), (0..100_000).map(f64::from));
    let shap = Shap::new(&tree).values(&array![[99_000.0]]).unwrap();
    assert!((shap.base()[0] - 50_000.0).abs() < 1e-6);
    assert!((shap.values()[[0, 0, 0]] - 49_000.0).abs() < 1e-6);
}

#[test]
fn a_class_that_the_model_lacks_is_refused() {
    let (rows, line) = (array![[1.0]], ladder(numeric("x"), [0.0]));
    let error = Shap::new(&line).class(0).values(&rows).unwrap_err();
    assert_eq!(error.to_string(), "class does not apply to a regression model");
    let error = Shap::new(&loan()).class(2).values(&rows).unwrap_err();
    assert_eq!(error.to_string(), "class is beyond the model's 2 classes");
}

#[test]
fn no_rows_and_no_columns_give_only_the_base() {
    let line = ladder(numeric("x"), [0.0]);
    assert_eq!(Shap::new(&line).values(&Array2::<f64>::zeros((0, 1))).unwrap().base(), [0.5]);
    let leaf = yes_or_no(vec![], vec![(None, &[1.0, 3.0])]);
    assert_eq!(
        Shap::new(&leaf).values(&Array2::<f64>::zeros((3, 0))).unwrap().base(),
        [0.25, 0.75]
    );
}

#[test]
fn an_observer_can_cancel() {
    struct Impatient;
    impl Observer for Impatient {
        fn is_cancelled(&self) -> bool {
            true
        }
    }
    let result =
        Shap::new(&ladder(numeric("x"), [0.0])).values(&array![[1.0]].observed(&Impatient));
    assert_eq!(result, Err(Error::Cancelled));
}
