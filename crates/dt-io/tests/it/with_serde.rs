//! Models inside a program's own types.

use dt_core::Target;
use dt_io::{Boosted, Dataset, Forest, Joint, Model, ModelFormat, Tree};
use dt_tree::TreeLearner;
use serde::{Deserialize, Serialize};

use crate::samples::{chain, models};

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Service {
    name: String,
    models: Vec<Model>,
    tree: Tree,
    forest: Option<Forest>,
    boosted: Option<Boosted>,
    joint: Joint,
}

fn service() -> Service {
    let data = Dataset::builder().numeric("hour", [6, 12, 18]).numbers("heat", [9, 21, 15]);
    let data = data.build().unwrap().and_target("wind", Target::from_numbers([0.1, 0.7, 0.3]));
    let models = Vec::from_iter(models());
    Service {
        name: "rents".into(),
        tree: chain(3),
        forest: models.iter().find_map(Model::as_forest).cloned(),
        boosted: models.iter().find_map(Model::as_boosted).cloned(),
        joint: TreeLearner::cart().fit_joint(&data.unwrap()).unwrap(),
        models,
    }
}

#[test]
fn every_kind_of_model_goes_through_text_and_binary_formats() {
    let (service, config) = (service(), bincode::config::standard());
    assert!(service.forest.is_some() && service.boosted.is_some());
    let text = serde_json::to_string(&service).unwrap();
    assert_eq!(serde_json::from_str::<Service>(&text).unwrap(), service);
    let bytes = bincode::serde::encode_to_vec(&service, config).unwrap();
    assert_eq!(bincode::serde::decode_from_slice::<Service, _>(&bytes, config).unwrap().0, service);
}

#[test]
fn what_serde_reads_is_a_model_file_and_is_checked_as_one() {
    let json = String::from_utf8(dt_io::to_bytes(&chain(3), ModelFormat::Json).unwrap()).unwrap();
    assert_eq!(serde_json::from_str::<Tree>(&json).unwrap(), chain(3));

    let refusal = serde_json::from_str::<Forest>(&json).unwrap_err().to_string();
    assert!(refusal.contains("is a single tree, not a forest"), "{refusal}");
    for (from, to, why) in [
        (r#""column":0"#, r#""column":99"#, "a column that the schema lacks"),
        (r#""version":3"#, r#""version":4"#, "newer release"),
    ] {
        let refusal = serde_json::from_str::<Model>(&json.replace(from, to)).unwrap_err();
        assert!(refusal.to_string().contains(why), "{refusal}");
    }
}
