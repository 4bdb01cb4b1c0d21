//! What is said of boosted models. Their SHAP values are tested with the others.

use dt_explain::{Report, explain_row};
use dt_model::internal::Credit;
use dt_model::ndarray::array;
use dt_model::{Boosted, Classes, Link, Record, Schema};

use crate::trees::*;

/// Two rounds that start from 1, and whose trees each add 1 where x is above 0.
fn model(link: Link, classes: &[&str], record: Record) -> Boosted {
    let scores = if link == Link::Softmax { classes.len() } else { 1 };
    let classes = (!classes.is_empty()).then(|| Classes::new(classes).unwrap());
    let schema = Schema::new(vec![numeric("x")], "y", classes).unwrap();
    let tree = (ladder(numeric("x"), [0.0]).nodes().clone(), Credit::default());
    Boosted::new(schema, link, vec![1.0; scores], vec![tree; 2 * scores], record).unwrap()
}

#[test]
fn a_row_is_explained_on_a_scale_that_is_named() {
    let cases: [(_, &[&str], _); 4] = [
        (Link::Identity, &[], "y = 3\nWith no column known, the boosted model predicts 2."),
        (Link::Exp, &[], "y = 20.0855\nThe logarithm of y is 3. With no column known, it is 2."),
        (
            Link::Logistic,
            &["a", "b"],
            "y = b  (probability 95.3%)\nThe log odds of b is 3. With no column known, it is 2.",
        ),
        (
            Link::Softmax,
            &["a", "b", "c"],
            "y = a  (probability 33%)\nThe softmax score of a is 3. With no column known, it is 2.",
        ),
    ];
    for (link, classes, start) in cases {
        let found =
            explain_row(&model(link, classes, Record::default()), &array![[7.0]], 0).unwrap();
        assert_eq!(
            found,
            format!("{start}\nEach column moves it by its SHAP value:\n  +1  x is 7\n")
        );
    }
}

#[test]
fn the_report_marks_the_last_round_on_the_curve_and_keeps_names_as_text() {
    let mut record = Record::default();
    record.curve = vec![0.7, 0.5, 0.6];
    record.settings.insert("loss".into(), "<b>".into());
    let html =
        Report::new(&model(Link::Logistic, &["</script>", "</script>!"], record)).html().unwrap();
    assert!(html.contains("the model: 2 rounds, &lt;b&gt; on held-back rows 0.5."));
    assert!(html.contains("log odds of \\u003c/script>! added in round 2"));
    assert_eq!((html.matches("</script>").count(), html.matches("<b>").count()), (2, 0));
    let html = Report::new(&model(Link::Exp, &[], Record::default())).html().unwrap();
    assert!(html.contains("<li>2 rounds</li>") && !html.contains("Learning curve"));
}

#[test]
fn the_report_has_each_class_of_a_tree_with_vector_leaves() {
    let each = model(Link::Softmax, &["<a>", "<b>", "c"], Record::default());
    let nodes = with_vectors(ladder(numeric("x"), [0.0]).nodes(), 3, |own, it| own * it as f64);
    let trees = vec![(nodes, Credit::default()); 2];
    let model =
        Boosted::new(each.schema().clone(), Link::Softmax, vec![1.0; 3], trees, Record::default());
    let html = Report::new(&model.unwrap()).html().unwrap();
    assert!(
        html.contains("<option>2, for &lt;b&gt;</option><option>2, for c</option></select> of 2<")
    );
    assert!(
        html.contains("softmax score of c added in round 2") && html.contains("<li>2 rounds</li>")
    );
    assert!(html.contains("bars run from 0 to 2") && !html.contains("<b>"));
}
