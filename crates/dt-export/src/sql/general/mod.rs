//! The general form, one query of named steps: number the rows, read the tested columns, find
//! where each row ends, and turn that into a prediction.

mod input;
mod means;
mod query;
mod walk;

use super::case::{Case, MOST_NESTING, When};
use super::{Dialect, SqlOptions, answers};
use crate::Result;
use crate::plan::{Plan, Test};
use query::Query;

/// Beyond this, planning a `CASE` costs more than walking a table of forks.
const MOST_FORKS: usize = 5000;

pub(super) fn write(plan: &Plan<'_>, options: &SqlOptions) -> Result<String> {
    let dialect = options.dialect;
    let mut query = Query::new(plan, options)?;
    input::add_steps(&mut query)?;
    let Some(case) = one_case(plan) else {
        walk::add_steps(&mut query);
        means::add_steps(&mut query)?;
        return Ok(query.finish());
    };
    match answers::of_ends(dialect, plan, |number| dialect.number(number))? {
        Some(answers) if !options.probabilities => {
            let prediction = case.write(0, |when| takes(&query, when), |end| answers[end].clone());
            let select = format!("SELECT x.dt_row, {prediction}\nFROM dt_input AS x");
            query.add("dt_predictions(dt_row, prediction)", &select);
        }
        _ => {
            let end = case.write(0, |when| takes(&query, when), |end| end.to_string());
            let select = format!("SELECT x.dt_row, {end}, 1\nFROM dt_input AS x");
            query.add_stored("dt_ends(dt_row, place, share)", &select);
            means::add_steps(&mut query)?;
        }
    }
    Ok(query.finish())
}

/// `None` unless the plan is one tree of moderate size that keeps rows whole.
fn one_case<'a>(plan: &'a Plan<'a>) -> Option<Case<'a>> {
    let fits = plan.roots.len() == 1 && !plan.divides_rows && plan.forks.len() <= MOST_FORKS;
    fits.then(|| Case::whole(plan, 0)).filter(|case| case.nesting() <= MOST_NESTING)
}

/// The condition under which a row of `dt_input` takes an arm.
fn takes(query: &Query<'_>, when: When) -> String {
    let fork = &query.plan.forks[when.fork];
    let value = format!("x.{}", query.names.columns[query.plan.input_of(fork)]);
    let known = match &fork.test {
        Test::AtMost(top) => when.compare(&value, &query.dialect.number(*top)),
        Test::Among(codes) => {
            when.look_up(&value, &codes.iter().map(u32::to_string).collect::<Vec<_>>())
        }
    };
    when.with_gaps(known, &value)
}
