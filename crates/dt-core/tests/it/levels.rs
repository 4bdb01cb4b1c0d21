use dt_core::Levels;

/// The level that each text finds, or `-`.
fn found<const N: usize>(levels: &[&str], texts: [&str; N]) -> [String; N] {
    let levels = Levels::new(levels.iter().copied());
    texts.map(|text| levels.code(text).map_or("-".into(), |code| levels.names()[code].clone()))
}

#[test]
fn padding_accents_and_case_do_not_matter() {
    let texts = [" café\r\n", "\u{feff}CAFE\u{301}\u{200b}", "ca fé", "cafe", ""];
    assert_eq!(found(&["café"], texts), ["café", "café", "-", "-", "-"]);
}

#[test]
fn a_number_finds_the_level_of_its_value() {
    let texts = ["7", " +7.000000000000000000 ", "7e0", "-0", "1e-06", "-7", "0e123"];
    assert_eq!(
        found(&["007", "0", ".000001"], texts),
        ["007", "007", "007", "0", ".000001", "-", "-"]
    );
}

#[test]
fn a_long_code_needs_all_of_its_digits() {
    let texts = ["9007199254740992 ", "9007199254740993", "1E+20"];
    assert_eq!(found(&["9007199254740992", "1e20"], texts), ["9007199254740992", "-", "1e20"]);
}

#[test]
fn a_boolean_finds_the_only_word_for_it() {
    assert_eq!(found(&["Yes", "No"], ["TRUE", "false", "1", "y"]), ["Yes", "No", "-", "-"]);
    assert_eq!(found(&["1", "0"], ["True", "False", "yes"]), ["1", "0", "-"]);
    assert_eq!(found(&["True", "False"], ["1", "0.0"]), ["True", "False"]);
    assert_eq!(found(&["true", "1", "no", "n"], ["TRUE", "1.0", "false"]), ["true", "1", "-"]);
}

#[test]
fn text_that_fits_two_levels_finds_only_its_own() {
    let texts = [" Aa", "aa ", "AA", " 1.0", "1 ", "01"];
    assert_eq!(found(&["Aa", "aa", "1", "1.0"], texts), ["Aa", "aa", "-", "1.0", "1", "-"]);
}

#[test]
fn the_untidy_levels_of_a_saved_model_are_still_found() {
    let texts = ["", " ", " a", "a", "A", "a ", "B"];
    assert_eq!(found(&["", " a", "a", "b "], texts), ["", "", " a", "a", "a", "a", "b "]);
}
