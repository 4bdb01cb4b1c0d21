use dt_io::{Decimal, Note, Roles, TableReader};
use dt_model::ColumnKind;

use crate::reading::*;
use crate::stored_types::{FIRST_DAY, LAST_DAY};

/// 2024-01-31 00:00 UTC, from `date -u -d 2024-01-31 +%s`.
const JANUARY_31: f64 = 1_706_659_200.0;
const DAY: f64 = 86_400.0;

#[test]
fn recurring_words_of_every_length_are_told_apart_and_so_are_the_numbers_after_them() {
    // Each word is the start of the next, and moves the later cells by a byte.
    let words = Vec::from_iter((0..700).map(|row| "w".repeat((row + 1) % 70)));
    let number = |row: usize| if row == 500 { f64::INFINITY } else { (row % 13) as f64 };
    let rows = words.iter().enumerate().map(|(row, word)| format!("{word},{},A\n", number(row)));
    let data = read(&format!("x,amount,y\n{}", rows.collect::<String>()));
    let word = |code: Option<f64>| code.map_or("", |code| &first_levels(&data)[code as usize]);
    assert_eq!(Vec::from_iter(first_values(&data).into_iter().map(word)), words);
    assert_eq!(data.table().columns()[1].values(), Vec::from_iter((0..700).map(number)));
}

#[test]
fn numbers_are_read_as_people_write_them() {
    for (text, number) in [
        (" 1e3 ", 1000.0),
        ("-inf", f64::NEG_INFINITY),
        ("1.200", 1.2),
        ("0,125", 0.125),
        ("1,5E-3", 0.0015),
        ("1,234.5", 1234.5),
        ("1.234,5", 1234.5),
        ("1.234.567", 1_234_567.0),
        ("1\u{202f}234,5", 1234.5),
        ("1’234.5", 1234.5),
        ("12,34,567", 1_234_567.0),
        ("-$1,200.50", -1200.5),
        ("($3.50)", -3.5),
        ("3,50 €", 3.5),
        ("3.5-", -3.5),
        ("1.200,-", 1200.0),
        ("١٢٫٥", 12.5),
        ("−3.5", -3.5),
        ("１２．５", 12.5),
        ("1.1%", 0.011),
    ] {
        assert_eq!(first_values(&read(&column([text]))), [Some(number)], "{text}");
    }
}

#[test]
fn text_that_only_resembles_a_number_or_date_is_a_category() {
    for text in ["1-2", "<5", "5+", "1,2,3", "1.2.10", "10.0.0.1", "--1", "%5", "2:1", "None"] {
        assert_eq!(first_levels(&read(&column([text]))), [text]);
    }
}

#[test]
fn a_number_that_reads_both_ways_needs_something_to_tell() {
    refused(&column(["1,200", "7"]), &["line 2", "\"x\"", "1,200", "--decimal"]);
    refused("x;y\n1.200;A\n", &["--decimal"]);
    for (file, number) in [
        ("x,y\n\"1,200\",A\n\"3,5\",A\n", 1.2),
        ("x,z,y\n\"1,200\",0.5,A\n", 1200.0),
        ("x;z;y\n1.200;0,5;A\n", 1200.0),
        ("x;z;y\n1.200;0.5;A\n", 1.2),
    ] {
        assert_eq!(first_values(&read(file))[0], Some(number), "{file}");
    }
    for (mark, number) in [(Decimal::Point, 1200.0), (Decimal::Comma, 1.2)] {
        let (data, _) = read_with(TableReader::new().decimal(mark), &column(["1,200"])).unwrap();
        assert_eq!(first_values(&data), [Some(number)]);
    }
}

#[test]
fn a_column_that_mixes_conventions_is_refused() {
    refused(&column(["1.5", "2,5"]), &["line 3", "2,5", "1.5"]);
    refused(&column(["$1", "€2"]), &["$1", "€2"]);
    refused(&column(["5", "5%"]), &["5%"]);
    refused(&column(["31/01/2024", "01/31/2024"]), &["31/01/2024", "01/31/2024"]);
    let comma = TableReader::new().decimal(Decimal::Comma);
    assert_refused(read_with(comma, &column(["1.5"])), &["1.5", "--decimal"]);
}

#[test]
fn markers_are_missing_in_any_case_until_the_list_is_replaced() {
    let file = column(["", "na", "N/a", "#N/A", "NAN", "Null", " ? ", "1"]);
    assert_eq!(first_values(&read(&file)), [[None; 7].as_slice(), &[Some(1.0)]].concat());
    let own = || TableReader::new().na(["-999", "Néant"]);
    let (data, _) = read_with(own(), &column(["1", "-999.0", "NÉANT", "", "-999"])).unwrap();
    assert_eq!(first_values(&data), [Some(1.0), None, None, None, None]);
    assert_eq!(first_levels(&read_with(own(), &column(["NA", "EU"])).unwrap().0), ["EU", "NA"]);
}

/// The padding spreads the rows over several batches.
#[test]
fn a_long_run_of_fractions_hides_no_gap_marker_or_other_spelling() {
    let cell = |row: u32| match row % 301 {
        100 => (String::new(), None),
        200 => ("-999.0".into(), None),
        300 => ("\"2.5\"".into(), Some(2.5)),
        _ => (format!("{row}.25"), Some(f64::from(row) + 0.25)),
    };
    let (cells, expected): (Vec<String>, Vec<_>) = (0..7000).map(cell).unzip();
    let padding = "a".repeat(1000);
    let rows: String = cells.iter().map(|cell| format!("{cell},{padding}\n")).collect();
    let (data, _) = read_with(TableReader::new().na(["-999"]), &format!("x,y\n{rows}")).unwrap();
    assert_eq!(first_values(&data), expected);
}

#[test]
fn stray_text_is_refused_from_nine_numbers_in_ten() {
    let with = |numbers: usize| column(std::iter::repeat_n("7", numbers).chain(["about 5"]));
    refused(&with(9), &["line 11", "about 5", "--na", "--categorical"]);
    assert_eq!(first_levels(&read(&with(8))), ["7", "about 5"]);
}

#[test]
fn numbers_and_dates_in_disguise_are_refused_unless_named_as_categories() {
    let forms: [fn(u32) -> String; 23] = [
        |n| format!("R{n}9"),
        |n| format!("K{n}.50"),
        |n| format!("pH {}.{}", n / 10, n % 10),
        |n| format!("{n} ± 2"),
        |n| format!("{}0131_083000", 1950 + n),
        |n| format!("0102{}", 1950 + n),
        |n| format!("{n} bhp"),
        |n| format!("{n}.5{}", ["k", "M"][n as usize % 2]),
        |n| format!("{n} m²"),
        |n| format!("Rs. {n}00"),
        |n| format!("US${n}"),
        |n| format!("Ft{n},000"),
        |n| format!("{n}00+"),
        |n| format!("Q{}'{}", n % 4 + 1, n / 4),
        |n| format!("{n},50 zł"),
        |n| format!("{}h {}m", n / 6, n % 6 * 10),
        |n| if n % 3 == 0 { "—".into() } else { n.to_string() },
        |n| if n % 2 == 0 { "not asked".into() } else { n.to_string() },
        |n| if n % 2 == 0 { format!("<{n}") } else { n.to_string() },
        |n| format!("FY{}", 1960 + n),
        |n| format!("Jan-{n}"),
        |n| format!("{} janv. {}", n % 28 + 1, 1960 + n),
        |n| format!("{:02}", n * 2 - 19),
    ];
    for form in forms {
        let file = column((10..80).map(form));
        refused(&file, &["\"x\"", "--categorical"]);
        let (data, _) =
            TableReader::new().dataset(source(&file), &Roles::new().categorical(["x"])).unwrap();
        assert!(first_levels(&data).len() > 30);
    }
    refused(&column(["-", "-", "1", "2", "3"]), &["\"-\"", "--na"]);
    refused(&column(["lost", "1.5", "2.25", "3.5"]), &["\"lost\"", "--na"]);
}

#[test]
fn codes_ranges_and_a_few_quantities_are_categories() {
    let forms: [fn(u32) -> String; 7] = [
        |n| format!("R{n}"),
        |n| format!("c{}", 1990 + n),
        |n| format!("Store {n}"),
        |n| format!("{n}-{}", n + 4),
        |n| format!("{n}{}", ["A", "B", "C", "D", "E", "F"][n as usize % 6]),
        |n| format!("{n:05}"),
        |n| format!("{} months", n % 3 * 12),
    ];
    for form in forms {
        assert!(first_levels(&read(&column((0..40).map(form)))).contains(&form(7)));
    }
    assert_eq!(first_levels(&read(&column(["NA", "EU", "AS", ""]))), ["AS", "EU", "NA"]);
}

#[test]
fn digits_that_a_double_would_round_need_a_role() {
    let file = column(["5", "9007199254740992", "9007199254740993"]);
    refused(&file, &["9007199254740992", "--categorical", "--numeric"]);
    let with = |roles| TableReader::new().dataset(source(&file), &roles).unwrap().0;
    assert_eq!(first_levels(&with(Roles::new().categorical(["x"]))).len(), 3);
    assert_eq!(first_values(&with(Roles::new().numeric(["x"])))[2], Some(2_f64.powi(53)));
}

#[test]
fn a_period_is_its_first_day_and_a_time_of_day_is_seconds() {
    let january = ["2024-01", "2024/1", "01/2024", "Jan 2024", "January 2024", "2024M01"];
    for text in january.into_iter().chain(["2024Q1", "Q1 2024", "2024-W01", "20240101T000000"]) {
        assert_eq!(first_values(&read(&column([text]))), [Some(JANUARY_31 - 30.0 * DAY)], "{text}");
    }
    let later = first_values(&read(&column(["2024-Q2", "2024-W05"])));
    assert_eq!(later, [61.0, -2.0].map(|days| Some(JANUARY_31 + days * DAY)));
    let times = first_values(&read(&column(["08:30", "1:00 PM", "25:00"])));
    assert_eq!(times, [30_600.0, 46_800.0, 90_000.0].map(Some));
    refused(&column(["23:10", "1:02:03"]), &["does not agree"]);
}

#[test]
fn dates_are_seconds_in_any_common_form() {
    for (text, seconds) in [
        ("2024-01-31", 0.0),
        ("2024-1-31", 0.0),
        ("2024/01/31", 0.0),
        ("31/01/2024", 0.0),
        ("1/31/2024", 0.0),
        ("1/31/24", 0.0),
        ("31.01.2024", 0.0),
        ("31 Jan 2024", 0.0),
        ("31-Jan-24", 0.0),
        ("January 31, 2024", 0.0),
        ("Wednesday, January 31, 2024", 0.0),
        ("2024年1月31日", 0.0),
        ("2024-01-31 01:00:00.5", 3600.5),
        ("2024-01-31T01:00:00Z", 3600.0),
        ("2024-01-31T03:00:00+02:00", 3600.0),
        ("1/31/2024 1:00 PM", 46_800.0),
        ("31.01.2024 13:00:01", 46_801.0),
    ] {
        let data = read(&column([text]));
        assert_eq!(data.schema().fields()[0].kind(), &ColumnKind::Date, "{text}");
        assert_eq!(first_values(&data), [Some(JANUARY_31 + seconds)], "{text}");
    }
}

#[test]
fn day_and_month_come_from_the_column_or_the_caller() {
    let february_1 = Some(JANUARY_31 + DAY);
    assert_eq!(first_values(&read(&column(["01/02/2024", "31/01/2024"])))[0], february_1);
    assert_eq!(first_values(&read(&column(["02/01/2024", "01/31/2024"])))[0], february_1);
    refused(&column(["01/02/2024"]), &["\"x\"", "--date-format"]);
    refused(&column(["24/01/31"]), &["--date-format"]);
    for (pattern, text) in [
        ("%d/%m/%Y", "1/2/2024"),
        ("%d/%m/%Y", "01.02.24"),
        ("%m/%d/%Y", "2/1/2024 00:00"),
        ("%y/%m/%d", "24/02/01"),
        ("%Y%m%d", "20240201"),
        ("%Y-%m", "2024-02"),
    ] {
        let (data, _) =
            read_with(TableReader::new().date_format(pattern), &column([text])).unwrap();
        assert_eq!(first_values(&data), [february_1], "{pattern}");
    }
    assert_refused(
        read_with(TableReader::new().date_format("dd/mm/yyyy"), "x"),
        &["--date-format"],
    );
}

#[test]
fn written_dates_reach_both_ends_of_the_calendar() {
    for (text, seconds) in [
        ("9999-12-31", LAST_DAY),
        ("31/12/9999", LAST_DAY),
        ("Dec 31, 9999", LAST_DAY),
        ("12/31/9999 11:59:59 PM", LAST_DAY + DAY - 1.0),
        ("9999-12-31T23:59:59Z", LAST_DAY + DAY - 1.0),
        ("9999-12-31 23:00:00-02", LAST_DAY + DAY + 3600.0),
        ("0001-01-01", FIRST_DAY),
        ("0001-01-01T00:00:00+01:00", FIRST_DAY - 3600.0),
        ("0001/01/01", FIRST_DAY),
        ("1/1/0001 12:00:00 AM", FIRST_DAY),
        ("01-Jan-0001", FIRST_DAY),
    ] {
        assert_eq!(first_values(&read(&column([text]))), [Some(seconds)], "{text}");
    }
    for (pattern, text, seconds) in [
        ("%Y%m%d", "99991231", LAST_DAY),
        ("%Y%m%d", "00010101", FIRST_DAY),
        ("%d.%m.%Y %H:%M %z", "31.12.9999 13:00 +0100", LAST_DAY + DAY / 2.0),
        ("%s", "86400", DAY),
    ] {
        let (data, _) =
            read_with(TableReader::new().date_format(pattern), &column([text])).unwrap();
        assert_eq!(first_values(&data), [Some(seconds)], "{text}");
    }
}

#[test]
fn two_digit_years_are_1969_to_2034_or_refused() {
    let note = Note::TwoDigitYears { columns: vec!["x".into()] };
    assert!(note.to_string().contains("1969 to 2034"));
    let (expected, plain_notes) =
        read_with(TableReader::new(), &column(["1969-01-31", "2034-01-31"])).unwrap();
    assert!(!plain_notes.contains(&note));
    for (reader, cells) in [
        (TableReader::new(), ["1/31/69", "1/31/34"]),
        (TableReader::new(), ["31-Jan-1969", "31-Jan-34"]),
        (TableReader::new().date_format("%y%m%d"), ["690131", "340131"]),
    ] {
        let (data, notes) = read_with(reader, &column(cells)).unwrap();
        assert_eq!(first_values(&data), first_values(&expected));
        assert!(notes.contains(&note), "{cells:?}");
    }
    refused(&column(["1/31/99", "1/31/50"]), &["line 3", "century", "four digits"]);
}

#[test]
fn durations_as_pandas_writes_them_are_seconds() {
    let cells = ["-1 days +23:58:30", "0 days 00:00:00.250000", "2 days 07:33:20"];
    assert_eq!(first_values(&read(&column(cells))), [-90.0, 0.25, 200_000.0].map(Some));
    assert_eq!(first_levels(&read(&column(["30 days"]))), ["30 days"]);
    refused(&column(["1 days 00:00:00", "2"]), &["does not agree"]);
}

#[test]
fn a_date_pattern_leaves_other_numbers_alone() {
    let file = column(["20240201", "5"]);
    let (data, _) = read_with(TableReader::new().date_format("%Y%m%d"), &file).unwrap();
    assert_eq!(first_values(&data), [Some(20_240_201.0), Some(5.0)]);
}

#[test]
fn spellings_of_a_word_are_one_category_and_those_of_a_code_need_a_flag() {
    let words = column(["café", " cafe\u{301} ", "CAFÉ", "No", "no", "no"]);
    assert_eq!(first_levels(&read(&words)), ["café", "no"]);
    assert_eq!(first_levels(&read(&column(["bEd", "bed", "Bed"]))), ["Bed", "bEd", "bed"]);
    refused(&column(["AA", "aa", "unknown", "Unknown"]), &["--ignore-case"]);
    refused(&column(["PhD", "phd", "Master"]), &["--ignore-case"]);
    let codes = column(["Aa", "aa", "aa"]);
    refused(&codes, &["\"Aa\"", "--ignore-case", "--categorical"]);
    for (file, ignore_case, count) in [(&codes, true, 1), (&codes, false, 2), (&words, false, 4)] {
        let (data, _) = read_with(TableReader::new().ignore_case(ignore_case), file).unwrap();
        assert_eq!(first_levels(&data).len(), count);
    }
    refused(&column(["Oslo", "Ｏｓｌｏ."]), &["spell them alike"]);
}

#[test]
fn an_unquoted_number_of_any_length_is_rounded_correctly() {
    let digits = "900719925474099312345";
    let mut cells = Vec::from(["-0", "1e5", "1.5E-3", "+2.5"].map(String::from));
    for end in 1..=digits.len() {
        for (whole, fraction) in (0..=end).map(|point| digits[..end].split_at(point)) {
            cells.extend([format!("{whole}.{fraction}"), format!("-{whole}.{fraction}")]);
        }
        cells.push(digits[..end].into());
    }
    let data = read(&format!("x,y\n{},A\n", cells.join(",A\n")));
    let found = data.table().columns()[0].values();
    assert_eq!(found, Vec::from_iter(cells.iter().map(|cell| cell.parse::<f64>().unwrap())));
}
