//! How a model's probabilities and classes differ from the shares of its training rows.

use dt_model::ModelRef;

use super::Room;

/// Said below a tree, whose nodes show shares of the rows.
pub(crate) fn notes_on_shares(model: ModelRef<'_>) -> Vec<String> {
    let probabilities = match (model.is_calibrated(), model.has_weighted_probabilities()) {
        (true, _) => Some("are calibrated, and the classes follow those"),
        (_, true) => Some("also count the class weights"),
        _ => None,
    };
    let note = |it| format!("Shares are of the rows; the model's probabilities {it}.");
    probabilities.map(note).into_iter().chain(cut_off(model).map(sentence)).collect()
}

/// `the class is bad where its probability is at least 0.2`
pub fn cut_off(model: ModelRef<'_>) -> Option<String> {
    let (class, least) = model.threshold()?;
    let class = Room::BRIEF.class(model.schema(), class);
    Some(format!("the class is {class} where its probability is at least {least}"))
}

pub(crate) fn sentence(mut words: String) -> String {
    words[..1].make_ascii_uppercase();
    words + "."
}
