//! How a model's probabilities and classes differ from the shares of its training rows.

use crate::Model;

use super::Room;

/// Said below a tree, whose nodes show shares of the rows.
pub fn notes_on_shares(model: &Model) -> Vec<String> {
    let probabilities = match (model.is_calibrated(), model.has_weighted_probabilities()) {
        (true, _) => Some("are calibrated, and the classes follow those"),
        (_, true) => Some("also count the class weights"),
        _ => None,
    };
    let note = |it| format!("Shares are of the rows; the model's probabilities {it}.");
    probabilities.map(note).into_iter().chain(cut_off(model).map(sentence)).collect()
}

/// `the class is bad where its probability is at least 0.2`
pub fn cut_off(model: &Model) -> Option<String> {
    let (class, least) = model.threshold()?;
    let class = Room::BRIEF.class(model.schema(), class);
    Some(format!("the class is {class} where its probability is at least {least}"))
}

/// A line for each thing that is done with the trees' probabilities.
pub fn decision(model: &Model) -> Vec<String> {
    let calibrated = model.is_calibrated().then(|| "Calibrated on held-back rows".into());
    calibrated.into_iter().chain(cut_off(model).map(|rule| format!("Threshold: {rule}"))).collect()
}

pub fn sentence(mut words: String) -> String {
    if let Some(first) = words.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    words + "."
}
