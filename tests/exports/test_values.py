"""Values at the edges of a test: thresholds, infinities, dates, spellings and ties."""

import math
import random
from datetime import datetime, timedelta

import pytest

TREE = ["--prune", "none"]
# A tree is written in one way, a forest in a second, and a tree that divides rows in a third.
SHAPES = [
    pytest.param(TREE, id="tree"),
    pytest.param(["--trees", "2", "--bootstrap", "none"], id="forest"),
    pytest.param(["--algorithm", "id3"], id="id3", marks=pytest.mark.not_plain),
]
shapes = pytest.mark.parametrize("flags", SHAPES)


def alternating(count):
    return ["ab"[row % 2] for row in range(count)]


@shapes
def test_a_value_on_a_threshold_goes_left_and_the_next_double_right(dt, engine, flags):
    draw = random.Random(1)
    lows = [draw.uniform(-1, 1) * 10.0**power for power in range(-320, 308, 4)]
    lows += [draw.uniform(0, 1) * 10.0 ** draw.randint(-305, -292) for _ in range(50)]
    # Between neighbouring doubles, the threshold is the lower one.
    xs = [x for low in sorted(lows) for x in (low, math.nextafter(low, math.inf))]
    table = {"x": xs, "y": alternating(len(xs))}
    assert dt.check(dt.train(table, *flags), engine, table)["prediction"] == table["y"]


@shapes
def test_infinities_are_values_and_nan_is_a_gap(dt, engine, flags):
    table = {"x": [-math.inf, 0.0, math.inf, None] * 2, "y": list("abcd") * 2}
    rows = {"x": [-math.inf, -1.7e308, -0.0, 1.7e308, math.inf, math.nan, None], "z": ["z"] * 7}
    if engine.plain:
        rows["x"][5] = None
    found = dt.check(dt.train(table, *flags), engine, rows)["prediction"]
    assert (found[0], found[2], found[4]) == ("a", "b", "c")
    assert found[5] == found[6]


@shapes
def test_dates_compare_to_the_microsecond(dt, engine, flags):
    starts = [datetime(1931, 5, 6, 7, 8, 9, 123), datetime(2024, 2, 29, 23, 59, 59, 999_998)]
    times = [start + timedelta(microseconds=step) for start in starts for step in range(4)]
    table = {"when": times, "y": alternating(8)}
    rows = {"when": [*times, datetime(1970, 1, 1), None], "z": ["z"] * 10}
    assert dt.check(dt.train(table, *flags), engine, rows)["prediction"][:8] == table["y"]


@shapes
@pytest.mark.not_plain
def test_levels_match_in_another_case_unless_that_is_ambiguous(dt, engine, flags):
    spellings = {
        "Red": "rED",
        "école": "ÉCOLE",
        "οδος": "ΟΔΟΣ",
        "İzmir": "İZMIR",
        "straße": "STRAẞE",
        "Москва": "мОСКВА",
        "a*b?[c]": "A*B?[C]",
        "(x|y).\\$": "(X|Y).\\$",
        "Aa": "Aa",
        "aa": "aa",
    }
    # The commonest level is where gaps go, so no other can be taken for one unnoticed.
    table = {"x": [*spellings, *["other"] * 30], "y": [f"c{at}" for at in range(10)] + ["z"] * 30}
    unseen = ["AA", "STRASSE", "οδοσ", "IZMIR", "ecole", "AXXB?[C]", "Reds", "a red", "X"]
    rows = {"x": [*spellings.values(), *unseen]}
    found = dt.check(dt.train(table, "--keep-case", *flags), engine, rows)["prediction"]
    assert found == table["y"][:10] + ["z"] * len(unseen)


@shapes
@pytest.mark.not_plain
def test_levels_match_whatever_their_padding_accents_and_digits(dt, engine, flags):
    spellings = {
        "clerk": [" clerk", "CLERK\t\n", "\ufeff\u3000clerk\xa0\u200b"],
        "voilà": ["voilà ", "VOILA\u0300"],
        "한": ["\u1112\u1161\u11ab"],
        "Aa": [" Aa"],
        "aa": ["aa "],
        "007": ["7", " +7.00 ", "7e0"],
        "-0.000025": ["-2.5e-05", "-.0000250"],
        "0": ["-0.0", ".0"],
        "1200": ["1.2E+3", "1200."],
        "12345678901234567": [" 12345678901234567"],
        "yes": ["True"],
        "other": ["", " ", "NA", " AA", "cl erk", "70", "-7", ".", "-", "12345678901234568", "1"],
    }
    # The commonest level is where gaps go.
    levels = [*spellings, *["other"] * 30]
    table = {"x": levels, "y": [f"is {level}" for level in levels]}
    rows = {"x": [text for texts in spellings.values() for text in texts]}
    model = dt.train(table, "--categorical", "x", "--keep-case", *flags)
    found = dt.check(model, engine, rows)["prediction"]
    assert found == [f"is {level}" for level, texts in spellings.items() for _ in texts]


@shapes
def test_thousands_of_levels_keep_their_codes(dt, engine, flags):
    levels = [f"Level number {at}" for at in range(2500)]
    table = {"x": levels, "y": ["ab"[at % 3 == 0] for at in range(len(levels))]}
    model = dt.train(table, "--categorical", "x", *flags)
    capitals = [] if engine.plain else [level.upper() for level in levels[::250]]
    rows = {"x": [*levels[::50], *capitals, "unseen"]}
    dt.check(model, engine, rows)


@pytest.mark.not_plain
def test_a_level_without_a_branch_takes_the_nodes_own_answer(dt, engine):
    table = {"first": list("pppqqqq"), "second": list("uuvuvww"), "y": list("aabcccc")}
    rows = {"first": list("ppp"), "second": ["u", "v", "w"]}
    found = dt.check(dt.train(table, "--algorithm", "id3"), engine, rows)
    assert [float(share) for share in found["p(a)"]] == [1, 0, 2 / 3]


@shapes
def test_classes_tied_up_to_rounding_go_to_the_first(dt, engine, flags):
    # The row between the two pairs gives ID3 a gain from parting them.
    weights = [0.3, 0.3 + 1e-14, 1.0, 0.3, 0.3 + 1e-9]
    table = {"x": [1.0, 1.0, 2.0, 3.0, 3.0], "w": weights, "y": list("abbab")}
    model = dt.train(table, "--weight", "w", *flags)
    assert dt.check(model, engine, table)["prediction"] == list("aabbb")


@shapes
def test_integer_labels_come_back_as_integers(dt, engine, flags):
    table = {"x": [1.0, 2.0, 3.0], "y": ["-3", "9", "10"]}
    found = dt.check(dt.train(table, *flags), engine, table)["prediction"]
    assert found == (table["y"] if engine.name == "postgres" else [-3, 9, 10])


@shapes
def test_names_levels_and_labels_stay_text(dt, engine, flags):
    texts = ["</script>", 'a"b', "'; drop table t; --", "back\\slash :x %s $1", "是\n否"]
    table = {name: [text if text == name else "plain" for text in texts] * 2 for name in texts[:4]}
    table["y"] = texts * 2
    found = dt.check(dt.train(table, *flags), engine, table, name=texts[2] + texts[1])
    assert found["prediction"] == table["y"]


@shapes
def test_columns_may_have_the_names_that_an_export_uses(dt, engine, flags):
    names = ["prediction", "probabilities", "place", "class", "s", "x", "dt.3"]
    table = {name: [float(name == other) for other in names] for name in names}
    table["y"] = list("abcdefg")
    assert dt.check(dt.train(table, *flags), engine, table)["prediction"] == table["y"]
