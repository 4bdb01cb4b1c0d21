//! A model behind three functions of WebAssembly, which `dt.mjs` calls. Bytes go both ways through one buffer.

use std::cell::RefCell;
use std::error::Error;

use dt_io::Model;
use dt_io::dt_model::Datum;
use serde_json::{Map, Value, json};

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = RefCell::default();
    static MODEL: RefCell<Option<Model>> = RefCell::default();
}

/// Gives the buffer this length, and returns where it starts.
#[unsafe(no_mangle)]
pub extern "C" fn buffer(length: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.resize(length, 0);
        buffer.as_mut_ptr()
    })
}

/// Loads the model file in the buffer, and answers with its columns and classes.
#[unsafe(no_mangle)]
pub extern "C" fn load() -> usize {
    answer(|file| {
        let model = dt_io::from_bytes(file)?;
        let (schema, fields) = (model.schema(), model.schema().fields().iter());
        let columns = fields.map(
            |it| json!({ "name": it.name(), "categories": it.levels().map(|all| all.names()) }),
        );
        let classes = schema
            .classes()
            .into_iter()
            .flat_map(|it| it.labels())
            .map(ToString::to_string)
            .collect::<Value>();
        let about = json!({ "columns": Value::from_iter(columns), "classes": classes });
        MODEL.set(Some(model));
        Ok(about)
    })
}

/// Predicts the JSON object in the buffer, and answers with its probabilities, quantiles or number.
#[unsafe(no_mangle)]
pub extern "C" fn predict() -> usize {
    answer(|request| {
        let request: Map<String, Value> = serde_json::from_slice(request)?;
        let row = Vec::from_iter(request.iter().map(|(name, value)| (name.as_str(), datum(value))));
        let found = MODEL
            .with_borrow(|it| it.as_ref().map(|model| model.predict_named(&row)))
            .ok_or("there is no model")??;
        Ok(match [found.probabilities(), found.quantiles()].concat() {
            none if none.is_empty() => json!([found.number()]),
            several => json!(several),
        })
    })
}

fn datum(value: &Value) -> Datum<'_> {
    value
        .as_str()
        .map_or_else(|| value.as_f64().or(value.as_bool().map(f64::from)).into(), Datum::Text)
}

/// Replaces the buffer with the JSON that `work` makes of it, or with its error. Returns the length.
fn answer(work: impl FnOnce(&[u8]) -> Result<Value, Box<dyn Error>>) -> usize {
    BUFFER.with_borrow_mut(|buffer| {
        *buffer = work(buffer)
            .unwrap_or_else(|error| json!({ "error": error.to_string() }))
            .to_string()
            .into_bytes();
        buffer.len()
    })
}
