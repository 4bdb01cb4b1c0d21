"""The page of `dt eval`. Its curves are read off their axes, and held to scikit-learn's."""

import io
import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect
from sklearn import metrics
from sklearn.calibration import calibration_curve

CURVES = ["roc", "precision", "calibration", "lift"]
NESTED = [[".chart > *", "svg"], [".chart", "section"], ["table", "section > div"]]
# Half a pixel, as a share of an axis.
PIXEL = 0.002


@pytest.fixture
def scores(visit, on_its_table):
    return lambda name, *flags: visit("html", "eval", *on_its_table(name), *flags)


@pytest.fixture(scope="module")
def loans(command, recipes, tmp_path_factory):
    """The arguments for a boosted model and 300 new rows, and those rows with their p(bad)."""
    folder = tmp_path_factory.mktemp("loans")
    model, old, new = folder / "model.dt", folder / "old.csv", folder / "new.csv"
    table = pd.read_csv(recipes["credit"][0])
    rows = table[700:].assign(weight=np.arange(300) % 3 + 1).reset_index()
    table[:700].to_csv(old, index=False)
    rows.to_csv(new, index=False)
    command("train", old, "--boost", "--rounds", 30, "-o", model)
    rows["p"] = pd.read_csv(io.StringIO(command("predict", model, new, "--proba")))["p(bad)"]
    return ["eval", model, new, "--class", "bad"], rows.assign(bad=rows["class"] == "bad")


def in_units(chart, pixels):
    """Turns coordinates into values, by the labels of the axes and their grid lines."""
    ticks = re.findall(
        r'd="M(\S+) ([\d.]+)([HV])[^>]*></path><text[^>]*>([^<]*)', chart.inner_html()
    )
    values = []
    for axis, direction in enumerate("VH"):
        own = [tick for tick in ticks if tick[2] == direction]
        places = [float(tick[axis]) for tick in own]
        labels = [float(tick[3].replace("%", "e-2")) for tick in own]
        values.append(np.polyval(np.polyfit(places, labels, 1), pixels[:, axis]))
    return values


def marks(page, section, selector, attribute):
    chart = page.locator(f"#{section} svg")
    text = " ".join(mark.get_attribute(attribute) for mark in chart.locator(selector).all())
    return in_units(chart, np.array(re.findall(r"([\d.]+)[, ]([\d.]+)", text), float))


def curve(page, section):
    return marks(page, section, "polyline", "points")


def test_the_areas_below_the_curves_are_the_weighted_scores(visit, loans):
    arguments, rows = loans
    page = visit("html", *arguments, "--weight", "weight")
    for section, score in [
        ("roc", metrics.roc_auc_score),
        ("precision", metrics.average_precision_score),
    ]:
        x, y = curve(page, section)
        expected = score(rows.bad, rows.p, sample_weight=rows.weight)
        assert np.trapezoid(y, x) == pytest.approx(expected, abs=PIXEL)
        expect(page.locator("#scores")).to_contain_text(f"{expected:.4f}")


def test_calibration_and_lift_are_those_of_the_rows(visit, loans):
    arguments, rows = loans
    page = visit("html", *arguments)
    seen, said = calibration_curve(rows.bad, rows.p, n_bins=10, strategy="quantile")
    assert_allclose(curve(page, "calibration"), [said, seen], atol=PIXEL)
    found = rows.sort_values("p", ascending=False).bad.expanding().mean()[2::3]
    expected = [np.arange(1, 101) / 100, found / rows.bad.mean()]
    assert_allclose(curve(page, "lift"), expected, atol=3 * PIXEL)


def test_the_matrix_has_the_true_classes_in_its_rows(visit, loans):
    arguments, rows = loans
    cells = visit("html", *arguments).locator("#confusion tbody td")
    expected = metrics.confusion_matrix(~rows.bad, rows.p < 0.5)
    expect(cells).to_have_text([str(count) for count in expected.ravel()])
    colours = cells.evaluate_all("all => all.map(cell => getComputedStyle(cell).backgroundColor)")
    opacities = [float(colour.split(",")[-1].rstrip(")")) for colour in colours]
    shares = expected / expected.sum(axis=1, keepdims=True)
    assert list(np.argsort(opacities)) == list(np.argsort(shares.ravel()))


def test_every_number_has_a_dot_and_every_dot_a_number(scores, command, on_its_table):
    model, table = on_its_table("amount")
    true = pd.read_csv(table).credit_amount
    predicted = pd.read_csv(io.StringIO(command("predict", model, table))).prediction
    page = scores("amount")
    for section, rows in [
        ("predicted", np.c_[true, predicted]),
        ("residuals", np.c_[predicted, true - predicted]),
    ]:
        dots = np.transpose(marks(page, section, ".cloud", "d"))
        distances = np.abs((dots[:, None] - rows) / np.ptp(rows, axis=0)).max(axis=2)
        assert max(distances.min(axis=0).max(), distances.min(axis=1).max()) < 0.02

    x, y = marks(page, "spread", "polygon", "points")
    shares = np.histogram(true - predicted, np.linspace(x.min(), x.max(), 42))[0] / len(true)
    assert_allclose(np.interp(np.linspace(x.min(), x.max(), 83)[1::2], x, y), shares, atol=0.003)


def test_many_classes_get_ten_curves_or_the_one_that_is_named(scores):
    page = scores("soybean")
    expect(page.locator("#ranked")).to_contain_text("The 10 commonest of 19")
    for section in CURVES:
        expect(page.locator(f"#{section} polyline")).to_have_count(10)
    row = page.locator("#ranked tr", has_text="brown-spot").locator("td").all_text_contents()
    page = scores("soybean", "--class", "brown-spot")
    expect(page.locator("#roc polyline")).to_have_count(1)
    expect(page.locator("#scores tr", has_text="(brown-spot)").locator("th + td")).to_have_text(row)


@pytest.mark.parametrize(
    "name", ["loan", "credit", "soybean", "mass", "amount", "forest", "boosted", "awkward"]
)
def test_nothing_overlaps_or_is_clipped(scores, layout_faults, name):
    page = scores(name)
    assert layout_faults(page, ".chart text", NESTED[:2] if name == "awkward" else NESTED) == []
    # On a phone, a wide table scrolls within its section.
    page.set_viewport_size({"width": 400, "height": 1000})
    assert layout_faults(page, "section", NESTED[:2]) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 400


def test_names_stay_text(scores, awkward_names):
    page = scores("awkward")
    assert page.locator("script, img").count() == 0
    expect(page.locator("h1")).to_contain_text('for a"b')
    for place in ["#classes th", "#confusion thead td", "#roc text"]:
        assert set(awkward_names[:6]) <= set(page.locator(place).all_text_contents())
