//! A service in miniature: loads a model, then answers each JSON object on standard input with
//! one on standard output. It needs `dt-io` and `dt-model`, and compiles no training code.
//!
//! ```text
//! dt train data/penguins.csv --trees 100 -o penguins.dt
//! cargo run -p dt-io --example score_json_lines -- penguins.dt < requests.jsonl
//! ```

use std::error::Error;
use std::io::{self, BufRead, Write};
use std::process::ExitCode;

use dt_model::{Datum, Label, Model};
use serde_json::{Map, Value, json};

fn main() -> ExitCode {
    serve().inspect_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, |()| 0.into())
}

fn serve() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: score_json_lines MODEL < REQUESTS")?;
    let model = dt_io::load(path)?;
    for request in io::stdin().lock().split(b'\n') {
        // A bad request gets its own answer, and the service goes on.
        let answer = score(&model, &request?).unwrap_or_else(|e| json!({"error": e.to_string()}));
        writeln!(io::stdout(), "{answer}")?;
    }
    Ok(())
}

fn score(model: &Model, request: &[u8]) -> Result<Value, Box<dyn Error>> {
    let request: Map<String, Value> = serde_json::from_slice(request)?;
    let row = request.iter().map(|(name, value)| match datum(value) {
        Some(datum) => Ok((name.as_str(), datum)),
        None => Err(format!("{name:?} is a list or an object")),
    });
    let prediction = model.predict_named(&row.collect::<Result<Vec<_>, _>>()?)?;

    let labels = model.schema().classes().map_or(&[][..], |classes| classes.labels());
    let shares = labels.iter().zip(prediction.probabilities());
    let unseen = prediction.unseen().iter();
    Ok(json!({
        "prediction": match prediction.label() {
            Some(Label::Integer(number)) => json!(number),
            Some(Label::Text(text)) => json!(text),
            None => json!(prediction.number()),
        },
        "probabilities": Value::from_iter(shares.map(|(label, &share)| (label.to_string(), share))),
        "unseen": Value::from_iter(unseen.map(|unseen| (&unseen.column, &unseen.level[..]))),
    }))
}

fn datum(value: &Value) -> Option<Datum<'_>> {
    match value {
        Value::Null => Some(Datum::Missing),
        Value::Bool(truth) => Some(Datum::Text(if *truth { "true" } else { "false" })),
        Value::Number(number) => number.as_f64().map(Datum::Number),
        Value::String(text) => Some(Datum::Text(text)),
        Value::Array(_) | Value::Object(_) => None,
    }
}

#[test]
fn a_request_gets_a_prediction_or_the_cause() {
    let model = br#"{"format": "dt", "version": 1,
        "schema": {"target": "y", "classes": ["no", "yes"],
                   "columns": [{"name": "job", "kind": "categorical", "levels": ["clerk", "cook"]}]},
        "trees": [[
            {"test": "subset", "column": 0, "levels": [1], "missing": "left", "children": [1, 2],
             "weight": 5, "classes": [[0, 3], [1, 2]]},
            {"weight": 4, "classes": [[0, 3], [1, 1]]},
            {"weight": 1, "classes": [[1, 1]]}]]}"#;
    let model = dt_io::from_bytes(model).unwrap();
    assert_eq!(
        score(&model, br#"{"job": "pilot", "id": 7}"#).unwrap(),
        json!({"prediction": "no", "probabilities": {"no": 0.75, "yes": 0.25}, "unseen": {"job": "pilot"}})
    );
    assert!(score(&model, b"{}").unwrap_err().to_string().contains("job"));
}
