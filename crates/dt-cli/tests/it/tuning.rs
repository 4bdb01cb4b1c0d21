use serde_json::{Value, json};

use crate::holding_back::snapshots;
use crate::shell::{Shell, assert_has};

fn winner(tuned: &Value) -> &Value {
    tuned["trials"].as_array().unwrap().iter().find(|trial| trial["winner"] == true).unwrap()
}

#[test]
fn the_printed_line_repeats_the_winner_byte_for_byte() {
    let shell = Shell::new();
    let mass = "--target body_mass_g --weight year";
    let searches = [
        mass,
        "--class-weight 'Gentoo=2, Adelie=1' --test-fraction 0.2 --seed 3",
        &format!("{mass} --trees 9"),
        &format!("{mass} --boost --rounds 4"),
        &format!("{mass} --boost --rounds 4 --try learning-rate=0.01,0.5"),
        "--try algorithm=id3,c45 --try=max-depth=1,default",
        "--try extra-trees=false,true --trees 3 --time year",
    ];
    let mut changed = 0;
    for flags in searches {
        let tuned = shell.json(&format!("-q tune data/penguins.csv {flags} -o 'the best.dt'"));
        let saved = shell.read("the best.dt");
        shell.write("the best.dt", "");
        shell.dt(tuned["command"].as_str().unwrap().strip_prefix("dt ").unwrap());
        assert!(saved == shell.read("the best.dt"), "{flags}");
        changed += usize::from(winner(&tuned)["settings"] != json!({}));
    }
    assert!(changed > 3);
}

#[cfg(unix)]
#[test]
fn the_printed_line_runs_in_a_shell_whatever_its_words_hold() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    use crate::shell::texts;

    let shell = Shell::new();
    let heading = "net\nprice\t'é' 5% $HOME \\n `x`!";
    shell.write("t.csv", format!("x,\"{heading}\"\n") + &"1,a\n2,b\n".repeat(20));
    let model = OsStr::from_bytes(b"-\x1b[2J\r\"\xff.dt\n\n");
    let mut tune = shell.command("tune t.csv --try max-depth=1,2 --target");
    tune.arg(heading).arg(OsStr::from_bytes(&[b"--output=", model.as_bytes()].concat()));
    let (status, report, errors) = texts(tune.output().unwrap());
    assert!(status == Some(0) && !report.contains(['\x1b', '\r', '\t']), "{errors}");
    let file = shell.path("").join(model);
    let saved = std::fs::read(&file).unwrap();
    std::fs::remove_file(&file).unwrap();

    let line = report.split_once("again:\n").unwrap().1;
    let mut pasted = std::process::Command::new("sh");
    pasted.args(["-c", &format!("dt() {{ \"$0\" \"$@\"; }}\n{line}"), env!("CARGO_BIN_EXE_dt")]);
    let (status, _, errors) = texts(pasted.current_dir(shell.path("")).output().unwrap());
    assert_eq!(status, Some(0), "{line}{errors}");
    assert!(saved == std::fs::read(file).unwrap());
}

#[test]
fn a_search_of_ones_own_tries_every_combination() {
    let shell = Shell::new();
    let call = "tune data/iris.csv --try max-depth=1,3 --try shrink=0,900";
    let tuned = shell.json(call);
    let tried =
        Vec::from_iter(tuned["trials"].as_array().unwrap().iter().map(|it| it["settings"].clone()));
    let expected = [("1", "0"), ("1", "900"), ("3", "0"), ("3", "900")];
    assert_eq!(
        tried,
        expected.map(|(depth, shrink)| json!({ "max_depth": depth, "shrink": shrink }))
    );
    assert_eq!((&winner(&tuned)["settings"], &tuned["rows"]), (&tried[2], &json!(150)));
    let line = "dt train data/iris.csv --max-depth 3 --shrink 0";
    assert_has(&shell.dt(call), &["Ran 4 trials", "brier", "--max-depth 1 --shrink 900", line]);
}

#[test]
fn groups_keep_a_search_from_rewarding_memory() {
    let shell = snapshots();
    let call = "tune loans.csv --target class --ignore loan --prune none --try max-depth=2,30";
    assert_eq!(shell.json(call)["settings"]["max_depth"], "30");
    assert_has(&shell.both(call).1, &["near-duplicate"]);
    assert_eq!(shell.json(&format!("{call} --group loan"))["settings"]["max_depth"], "2");
}

#[test]
fn a_wrong_search_is_refused_by_name() {
    let shell = Shell::new();
    let refuses =
        |flags: &str, words| shell.refuses(&format!("tune data/iris.csv {flags}"), 2, &[words]);
    refuses("--try max-depth", "as in max-depth=3,5,8");
    refuses("--try max-depth=", "as in max-depth=3,5,8");
    refuses("--try max-dept=3", "Did you mean max-depth?");
    refuses("--try seed=1,2", "can be tried are");
    refuses("--try max-depth=2,x", "--max-depth takes a whole number");
    refuses("--try min-samples-leaf=1,0", "--min-samples-leaf must be at least 1");
    refuses("--try max-depth=2 --max-depth=3", "--max-depth, which is given already");
    refuses("--try extra-trees=maybe --trees 3", "true or false");
    refuses("--try learning-rate=0.1,0.2", "add --boost");
    refuses("--try min-gain=1,2 --boost", "--min-gain does not go with --boost");
    refuses("--trees 0", "--trees must be at least 1");
    let many = "=1,2,3,4,5,6,7,8,9,10,11";
    refuses(&format!("--try shrink{many} --try max-depth{many} --try max-leaves{many}"), "1000");
}
