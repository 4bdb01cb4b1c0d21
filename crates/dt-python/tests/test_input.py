"""A table gives the same model in every container, or an error that names the cause."""

import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest
from dt_trees import DecisionTreeClassifier, DecisionTreeRegressor, HistGradientBoostingRegressor
from numpy.testing import assert_array_equal
from scipy.sparse import csr_matrix


def text(X, y):
    return DecisionTreeClassifier().fit(X, y).to_text()


def unaligned(X):
    records = np.zeros(X.shape, [("pad", "u1"), ("value", "f8")])
    records["value"] = X
    return records["value"]


@pytest.mark.parametrize(
    "change",
    [
        np.asfortranarray,
        np.float64,
        np.int16,
        np.ndarray.tolist,
        unaligned,
        pd.DataFrame,
        lambda X: X.astype(">f8"),
        lambda X: X.astype(object),
        lambda X: X[::-1, ::-1].copy()[::-1, ::-1],
        lambda X: np.repeat(X, 2, axis=1)[:, ::2],
    ],
)
def test_any_layout_and_type_of_array_gives_the_same_tree(classes, change):
    X, y = np.round(classes[0] * 10), classes[1]
    tree, expected = (DecisionTreeClassifier().fit(it, y) for it in (change(X), X))
    assert tree.to_text() == expected.to_text()
    assert_array_equal(tree.apply(change(X)), expected.apply(X))


FRAMES = {
    "object": lambda path: pd.read_csv(path).astype(object),
    "category": lambda path: pd.read_csv(path, dtype={"island": "category", "sex": "category"}),
    "nullable": lambda path: pd.read_csv(path, dtype_backend="numpy_nullable"),
    "nullable object": lambda path: FRAMES["nullable"](path).astype(object),
    "arrow": lambda path: pd.read_csv(path, dtype_backend="pyarrow"),
    "polars": lambda path: pl.read_csv(path, null_values=["NA", ""]),
    "polars categorical": lambda path: FRAMES["polars"](path).cast(
        {"island": pl.Categorical, "sex": pl.Categorical, "species": pl.Categorical}
    ),
}


@pytest.mark.parametrize("read", FRAMES.values(), ids=FRAMES)
def test_any_frame_with_text_and_gaps_gives_the_same_tree(data, penguins, read):
    frame = read(data / "penguins.csv")
    X = frame[list(penguins[0].columns)]
    expected = DecisionTreeClassifier().fit(*penguins)
    assert "island" in expected.to_text()
    assert text(X, frame["species"]) == expected.to_text()
    assert_array_equal(expected.apply(X), expected.apply(penguins[0]))


def test_a_list_may_mix_text_numbers_and_gaps():
    X = [["a", 1.0], ["a", 10.0], ["a", 2.0], ["b", np.nan], [np.nan, 1.0]]
    tree = DecisionTreeRegressor().fit(X, [0, 1, 0, 2, 3])
    assert tree.predict([["a", 9.0], ["a", 3], [None, 1.0]]).tolist() == [1, 0, 3]


def test_masked_values_are_gaps():
    X = np.ma.masked_array([[1], [2], [1], [2]], [[0], [0], [1], [1]])
    assert DecisionTreeClassifier().fit(X, [0, 0, 1, 1]).predict([[np.nan], [1]]).tolist() == [1, 0]


def test_doubles_keep_their_precision_and_infinity_is_a_value():
    X, y = [[1.0], [1.0 + 1e-12], [np.inf]], [0, 1, 2]
    assert DecisionTreeClassifier().fit(X, y).predict(X).tolist() == y


def test_numeric_categories_are_levels_however_they_come_back():
    X = pd.DataFrame({"deck": pd.Categorical([1, 2, 3, 1, 2, 3])})
    tree = DecisionTreeClassifier(max_depth=1).fit(X, [0, 1, 0, 0, 1, 0])
    for column in ([2, 3], [2.0, 3.0], ["2", " 3"], pd.array([2, 3], "Int64")):
        assert tree.predict(pd.DataFrame({"deck": column})).tolist() == [1, 0]
    assert tree.predict(pl.DataFrame({"deck": [2, 3]})).tolist() == [1, 0]


def test_dates_are_the_same_in_any_unit_zone_and_library():
    days = [datetime.datetime(2024, 3, day) for day in (1, 3, 5)] + [None]
    stamps = pd.Series(days)
    frames = [
        pd.DataFrame({"day": column})
        for column in (
            stamps.dt.as_unit("ns"),
            stamps.dt.as_unit("s"),
            stamps.dt.date,
            stamps.dt.to_period("D"),
            stamps.dt.to_period("D").astype(object),
            stamps.astype("timestamp[ms][pyarrow]"),
            stamps.dt.date.astype("date32[pyarrow]"),
            stamps.dt.date.astype("date64[pyarrow]"),
            stamps.dt.tz_localize("UTC").astype("timestamp[us, tz=Asia/Tokyo][pyarrow]"),
            stamps.dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo"),
            stamps.dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo").astype(object),
        )
    ]
    frames += [pl.DataFrame({"day": days}), pl.DataFrame({"day": days}).cast(pl.Date)]
    frames += [pl.DataFrame({"day": days}).cast(pl.Datetime("ns", "Asia/Tokyo"))]
    [tree] = {text(frame, [0, 1, 1, 0]) for frame in frames}
    assert "2024-03-02" in tree


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
@pytest.mark.parametrize(
    "column",
    [
        [False, True, None],
        [Decimal(0), Decimal(1), None],
        [datetime.timedelta(0), datetime.timedelta(seconds=1), None],
    ],
)
def test_booleans_decimals_and_durations_are_numbers(frame, column):
    assert text(frame({"x0": column}), [0, 1, 0]) == text([[0], [1], [np.nan]], [0, 1, 0])


@pytest.mark.parametrize("unit", ["D", "h", "s", "ms", "ns"])
@pytest.mark.parametrize(("kind", "shown"), [("M8", "1970-01-03"), ("m8", "172800")])
def test_numpys_dates_and_durations_are_seconds_in_any_container(kind, shown, unit):
    cells = np.array([1, 3, "NaT"], "m8[D]").view(f"{kind}[D]").astype(f"{kind}[{unit}]")
    containers = [
        np.stack([cells, cells], axis=1),
        np.ma.masked_array(np.stack([cells[[0, 1, 1]]] * 2, axis=1), [[0, 0], [0, 0], [1, 1]]),
        [[cell, 1.5] for cell in cells],
        [(cell, 1) for cell in cells],
        [[cell, "a"] for cell in cells],
        [np.array([cell, cell]) for cell in cells],
        np.array([[cell, None] for cell in cells], dtype=object),
    ]
    [tree] = {text(X, [0, 1, 0]) for X in containers}
    assert shown in tree


def test_numbers_in_a_list_beside_durations_stay_numbers():
    X = [[np.timedelta64(1, "D"), count] for count in (1, 3)]
    assert text(X, [0, 1]) == text([[0, 1], [0, 3]], [0, 1])


def test_a_moment_has_the_same_bits_in_every_unit():
    moments = np.datetime64("2024-03-01T12:00:00") + np.arange(0, 999_000, 4_999).astype("m8[us]")
    y = np.arange(len(moments))
    # C4.5's thresholds are values of the data, so a last bit decides the side.
    tree = DecisionTreeClassifier(algorithm="c45", prune="none").fit(moments[:, None], y // 2)
    for X in (moments.astype("M8[ns]")[:, None], [[moment] for moment in moments.tolist()]):
        assert_array_equal(tree.apply(X), tree.apply(moments[:, None]))


def test_a_target_of_durations_is_seconds():
    minutes = pd.Series(pd.to_timedelta([1, 2], unit="min"))
    arrow = minutes.astype("duration[ms][pyarrow]")
    for y in (minutes, minutes.dt.as_unit("ms"), arrow, list(minutes), pl.Series(minutes)):
        assert DecisionTreeRegressor().fit(TWO, y).predict(TWO).tolist() == [60, 120]


@pytest.mark.parametrize("kind", ["U", "O", "T"])
def test_text_that_spells_numbers_is_numbers_in_any_array(kind):
    if kind == "T" and not hasattr(np.dtypes, "StringDType"):
        pytest.skip("StringDType came with numpy 2")
    X = np.array([["1", "a"], ["10", "a"], ["2", "a"], ["", "b"]], dtype=kind)
    assert text(X, [0, 1, 0, 2]) == text([[1, "a"], [10, "a"], [2, "a"], [None, "b"]], [0, 1, 0, 2])


def test_long_integers_beside_a_gap_find_their_own_level():
    codes = [2**53, 2**53 + 1, None]
    tree = DecisionTreeClassifier().fit(pd.DataFrame({"x0": map(str, codes[:2])}), [0, 1])
    frames = [
        pl.DataFrame({"x0": codes}, {"x0": kind}) for kind in (pl.Int64, pl.UInt64, pl.Int128)
    ]
    frames += [pd.DataFrame({"x0": pd.array(codes, kind)}) for kind in ("Int64", "int64[pyarrow]")]
    for X in frames:
        assert tree.predict(X)[:2].tolist() == [0, 1]
    del tree.feature_names_in_
    masked = np.ma.masked_array([[2**53], [2**53 + 1], [0]], [[0], [0], [1]])
    for X in (masked, [[2**53], [2**53 + 1], [np.nan]]):
        assert tree.predict(X)[:2].tolist() == [0, 1]


def test_an_unseen_level_is_a_gap_with_a_warning():
    tree = DecisionTreeClassifier().fit(pl.DataFrame({"job": ["a", "b", None]}), [0, 0, 1])
    with pytest.warns(UserWarning, match='"c" in column "job"'):
        assert tree.predict(pl.DataFrame({"job": ["c", "a"]})).tolist() == [1, 0]
    for empty in (pl.DataFrame({"job": [None]}), pl.DataFrame({"job": [None]}, {"job": pl.String})):
        assert tree.predict(empty).tolist() == [1]


@pytest.mark.parametrize(
    "y",
    [
        np.array([10, -9, 2]),
        np.array([127, -128, 0] * 99, np.int8),
        np.array([2**62, -(2**62), 0]),
        np.array([3, 1, 2], np.uint64),
        np.array([10.0, 9.0, -1.0]),
        np.array([True, False, True]),
        np.array(["是", "a", "B"]),
        np.array(["10", "9", "1"], object),
        np.array([10, 9, 1], object),
        np.array(["2024-02-01", "2023-01-01"], "datetime64[D]"),
    ],
    ids=lambda y: str(y.dtype),
)
def test_labels_come_back_in_their_own_type_and_order(y):
    X = np.arange(len(y)).reshape(-1, 1)
    tree = DecisionTreeClassifier().fit(X, y)
    assert_array_equal(tree.classes_, np.unique(y), strict=True)
    assert_array_equal(tree.predict(X), y, strict=True)


TWO = [[0], [1]]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((TWO, csr_matrix(TWO)), "y cannot be sparse"),
        ((TWO, [0]), "X has 2 rows, but y has 1"),
        ((TWO, ["a", None]), "y contains NaN"),
        ((TWO, pd.Series(["a", None], dtype="string")), "y contains NaN"),
        ((TWO, np.array(["a", 1], object)), "mixes text"),
        ((TWO, [0.5, 1]), "continuous"),
        ((TWO, [1e30, 1]), "64 bits"),
        ((TWO, [0, 1], [1, -1]), "sample_weight"),
        ((TWO, [0, 1], [0, 0]), "all zero"),
        ((pd.DataFrame({"age": [31, "?"]}), [0, 1]), r"'age' mixes numbers \(31\) and text"),
        ((pd.DataFrame({"tags": [[1], [2]]}), [0, 1]), "'tags' holds list"),
        ((pl.DataFrame({"tags": [[1], [2]]}), [0, 1]), "'tags' holds List"),
        ((pd.DataFrame({"z": [1j, 2]}), [0, 1]), "'z' holds complex"),
        ((pd.DataFrame([[0, 1], [1, 0]], columns=["a", "a"]), [0, 1]), "['\"]a['\"]"),
        ((pd.DataFrame({"a": []}), []), "needs a row"),
    ],
)
def test_bad_input_is_refused_with_its_cause(arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        DecisionTreeClassifier().fit(*arguments)


def test_text_where_the_model_tests_numbers_is_refused():
    tree = DecisionTreeClassifier().fit(pd.DataFrame({"age": [1, 2]}), [0, 1])
    with pytest.raises(ValueError, match='"age" must hold numbers, but has "old"'):
        tree.predict(pd.DataFrame({"age": ["old"]}))


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
@pytest.mark.parametrize(
    ("cells", "later"),
    [
        (["2", "10", "NA"], ["3", "9.5"]),
        (["$1,200.50", "$9,000", None], ["$1,300", "$8,000"]),
        (["25/03/2024", "26/09/2024", ""], ["09/03/2024", "03/09/2024"]),
        (["2023Q1", "2024Q4", None], ["2023Q2", "2025Q1"]),
    ],
)
def test_text_that_holds_numbers_or_dates_is_read_as_in_a_file(frame, cells, later):
    tree = DecisionTreeClassifier().fit(frame({"x": cells}), [0, 1, 2])
    assert tree.predict(frame({"x": later})).tolist() == [0, 1]


def test_categories_and_codes_stay_text_and_spellings_merge():
    for column in (["01", "02", "03"], pd.Categorical(["1", "2", "3"])):
        X = pd.DataFrame({"x": column})
        assert DecisionTreeClassifier(max_depth=1).fit(X, [0, 1, 0]).score(X, [0, 1, 0]) == 1
    X = pd.DataFrame({"x": ["yes", "Yes", "no"]})
    assert DecisionTreeRegressor().fit(X, [0, 2, 5]).predict(X).tolist() == [1, 1, 5]


def test_numbers_that_would_lose_their_order_or_digits_are_refused():
    codes = [10**17 + at for at in range(20)]
    tables = [
        pd.DataFrame({"x": [f"{at} kg" for at in range(20)]}),
        pd.DataFrame({"x": codes}),
        pd.DataFrame({"x": pd.array([None, *codes[1:]], "Int64")}),
        pl.DataFrame({"x": [None, *codes[1:]]}),
        np.array(codes)[:, None],
        [[code, "a"] for code in codes],
    ]
    for X in tables:
        with pytest.raises(ValueError, match="the type category"):
            DecisionTreeClassifier().fit(X, [0, 1] * 10)


def test_added_rounds_read_text_as_the_first_did():
    model = HistGradientBoostingRegressor(max_iter=50, min_samples_leaf=1, warm_start=True)
    model.fit(pd.DataFrame({"day": ["25/03/2024", "26/09/2024"]}), [0, 1])
    later = pd.DataFrame({"day": ["09/03/2024", "03/09/2024"]})
    model.set_params(max_iter=100).fit(later, [0, 5])
    iso = pd.DataFrame({"day": pd.to_datetime(["2024-03-09", "2024-09-03"])})
    assert model.predict(iso).round().tolist() == [0, 5]


def test_classes_spelled_two_ways_are_refused_unless_they_are_a_category():
    x = [[0], [1], [2]]
    for y in (["yes", "Yes", "no"], ["1", "1.0", "0"]):
        with pytest.raises(ValueError, match="spell them alike"):
            DecisionTreeClassifier().fit(x, y)
        assert len(DecisionTreeClassifier().fit(x, pd.Series(y, dtype="category")).classes_) == 3
    assert len(DecisionTreeClassifier().fit(x, ["AA", "Aa", "aa"]).classes_) == 3
