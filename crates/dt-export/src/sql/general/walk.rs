//! Any model as a table of forks, and a recursive query that walks every row through it.

use super::{Dialect, Query};
use crate::plan::{Fork, Test};
use crate::sql::dialect::Constants::{Integers, Numbers, Words};

/// Adds the steps up to `dt_ends`: each place where a row ends, and the share of it that does.
pub(super) fn add_steps(query: &mut Query<'_>) {
    let plan = query.plan;
    let roots = plan.roots.iter().map(|&root| plan.number(root)).collect();
    query.add_constants("dt_roots(place)", &[Integers(roots)]);
    let whole = query.dialect.number(1.0);
    let mut walk = format!("SELECT x.dt_row, r.place, {whole} FROM dt_input AS x, dt_roots AS r");
    if !plan.forks.is_empty() {
        add_forks(query);
        walk += &format!("\nUNION ALL\n{}", stride(query));
    }
    query.add("dt_walk(dt_row, place, share)", &walk);
    query.add("dt_ends", &format!("SELECT * FROM dt_walk WHERE place < {}", plan.ends.len()));
}

fn add_forks(query: &mut Query<'_>) {
    let plan = query.plan;
    let integers = |of: &dyn Fn(&Fork) -> usize| Integers(plan.forks.iter().map(of).collect());
    let numbers = |of: &dyn Fn(&Fork) -> f64| Numbers(plan.forks.iter().map(of).collect());
    let codes = |fork: &Fork| match &fork.test {
        Test::Among(codes) => {
            Some(codes.iter().fold(String::from("/"), |list, c| list + &format!("{c}/")))
        }
        Test::AtMost(_) => None,
    };
    let columns = [
        Integers((0..plan.forks.len()).map(|fork| plan.ends.len() + fork).collect()),
        integers(&|fork| plan.input_of(fork)),
        numbers(&|fork| if let Test::AtMost(top) = fork.test { top } else { 0.0 }),
        Words(plan.forks.iter().map(codes).collect()),
        integers(&|fork| plan.number(fork.yes.to)),
        integers(&|fork| plan.number(fork.no.to)),
        numbers(&|fork| fork.yes.gap),
        numbers(&|fork| fork.no.gap),
    ];
    let head = "dt_forks(place, tested, top, codes, yes_place, no_place, yes_gap, no_gap)";
    query.add_constants(head, &columns);
}

/// The recursive term, which takes each row one fork further.
fn stride(query: &Query<'_>) -> String {
    let holds = holds(query);
    let joins = "FROM dt_walk AS w\n\
                 JOIN dt_forks AS f ON f.place = w.place\n\
                 JOIN dt_input AS x ON x.dt_row = w.dt_row";
    if !query.plan.divides_rows {
        return format!(
            "SELECT w.dt_row, CASE WHEN coalesce({holds}, f.yes_gap > 0)\n  \
             THEN f.yes_place ELSE f.no_place END, w.share\n{joins}"
        );
    }
    let gap = "CASE WHEN arm.yes THEN f.yes_gap ELSE f.no_gap END";
    format!(
        "SELECT w.dt_row, CASE WHEN arm.yes THEN f.yes_place ELSE f.no_place END,\n  \
         CASE WHEN {holds} IS NULL THEN w.share * {gap} ELSE w.share END\n{joins}\n\
         CROSS JOIN (SELECT 1 = 1 AS yes UNION ALL SELECT 1 = 0) AS arm\n\
         WHERE coalesce({holds} = arm.yes, {gap} > 0)"
    )
}

/// Whether the test of fork `f` holds for row `x`; NULL if the value is missing.
fn holds(query: &Query<'_>) -> String {
    let find = if query.dialect == Dialect::Postgres { "strpos" } else { "instr" };
    let mut arms = String::new();
    for (input, (field, name)) in query.plan.fields().zip(&query.names.columns).enumerate() {
        let mut test = format!("x.{name} <= f.top");
        if field.levels().is_some() {
            let listed = format!("{find}(f.codes, '/' || x.{name} || '/') > 0");
            test = format!("CASE WHEN f.codes IS NULL THEN {test} ELSE {listed} END");
        }
        arms += &format!("\n    WHEN {input} THEN {test}");
    }
    format!("CASE f.tested{arms}\n  END")
}
