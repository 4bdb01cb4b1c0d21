//! Quotes inside values, doubled or after a backslash.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::reading::*;

#[test]
fn a_backslash_escapes_a_quote_wherever_the_standard_makes_no_sense() {
    for (written, value) in [
        (r#""12\" pipe""#, r#"12" pipe"#),
        (r#""pipe 12\"""#, r#"pipe 12""#),
        (r#""\"hi\", he said""#, r#""hi", he said"#),
        (r#""2\", bent""#, r#"2", bent"#),
        ("\"2\\\" and\nmore\"", "2\" and\nmore"),
        (r#" "12\" pipe""#, r#"12" pipe"#),
        (r#"12\" pipe"#, r#"12" pipe"#),
        (r#"\"hi\" there"#, r#""hi" there"#),
        (r#""C:\""#, r"C:\"),
        (r#""\\host\share\\""#, r"\\host\share\\"),
        (r#""{""a"": ""b\""c""}""#, r#"{"a": "b\"c"}"#),
    ] {
        for rest in ["A\n", "\"A\"\r\n\"~\",\"B\"", "A\n~,B\n"] {
            let file = format!("x,y\n{written},{rest}");
            assert_eq!(first_levels(&read(&file))[0], value, "{file}");
        }
    }
}

#[test]
fn a_value_that_neither_reading_ends_is_refused() {
    refused("x,y\n\"a\\\"b\"c\",A\n\"d\",B\n", &["line 2", "backslash"]);
}

#[test]
fn escaped_quotes_may_start_late_and_lie_across_a_cut() {
    let (plain, escaped) = ("\"hose\",A\n".repeat(30_000), "\"1\\\"x\n2\\\"\",B\n".repeat(40_000));
    let data = read(&format!("x,y\n{plain}{escaped}"));
    assert_eq!(first_levels(&data), ["1\"x\n2\"", "hose"]);
    assert_eq!(data.rows(), 70_000);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn standard_quoting_reads_as_written_whatever_its_backslashes(
        values in prop::collection::vec(r#"a[b"\\,]{0,6}"#, 1..5),
    ) {
        let data = read(&column(values.iter().map(|value| value.replace('"', "\"\""))));
        let found = first_values(&data).into_iter().map(|code| &first_levels(&data)[code.unwrap() as usize]);
        prop_assert_eq!(Vec::from_iter(found), Vec::from_iter(&values));
    }
}
