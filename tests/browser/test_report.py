import re

import pytest
from playwright.sync_api import expect

NESTED = [[".card > *", ".card"], [".node", "#canvas"], ["section th, section td", "section"]]


def branches(page):
    return page.locator(".card > :first-child").all_text_contents()


def test_a_branch_folds_and_unfolds(show):
    page = show("loan", "html")
    whole = ["类别", "有自己的房子 = 否", "有工作 = 否", "有工作 = 是", "有自己的房子 = 是"]
    assert branches(page) == whole
    page.locator(".toggle").nth(1).click()
    assert branches(page) == ["类别", "有自己的房子 = 否", "有自己的房子 = 是"]
    expect(page.locator("#branches path")).to_have_count(2)
    page.keyboard.press("Enter")
    assert branches(page) == whole


def test_a_small_tree_opens_whole(show, layout_faults):
    page = show("small", "html", "--class", "bad", "--title", "Who <defaults>?")
    expect(page.locator(".leaf")).to_have_count(7)
    expect(page.locator("h1")).to_have_text("Who <defaults>?")
    assert layout_faults(page, ".card", NESTED) == []


def test_a_click_shows_the_rule_and_the_classes_of_a_node(show):
    page = show("loan", "html")
    page.get_by_role("button", name="有工作 = 是").click()
    expect(page.locator("#details h2")).to_have_text("类别 = 是")
    expect(page.locator("#details li")).to_have_text(["有自己的房子 = 否", "有工作 = 是"])
    expect(page.locator("#details tr").first.locator("> *")).to_have_text(["是", "3", "100%"])


def test_the_details_of_a_leaf_are_its_rule(show, text_of):
    rule = text_of("credit", "--format", "rules").splitlines()[0]
    premise = rule.removeprefix("IF ").split(" THEN ")[0]
    page = show("credit", "html")
    page.click("#unfold")
    page.locator(".leaf .card").first.click()
    expected = [re.sub(r"^\((.*)\)$", r"\1", clause) for clause in premise.split(" AND ")]
    expect(page.locator("#details li")).to_have_text(expected)


def test_the_picker_shows_the_tree_that_the_command_does(show, text_of):
    page = show("forest", "html")
    expect(page.locator("#picker option")).to_have_count(12)
    seen = []
    for tree in ["12", "1"]:
        page.select_option("#picker", tree)
        page.click("#unfold")
        lines = text_of("forest", "--tree", tree, "--depth", 100).splitlines()
        seen.append([re.split(": | → ", line.lstrip("│├└─ "))[0] for line in lines])
        assert branches(page) == seen[-1]
    assert seen[0] != seen[1]


def test_a_pruned_tree_shows_its_score_importances_and_curve(show):
    page = show("penguins", "html")
    expect(page.locator("#scores")).to_contain_text("cross-validated accuracy")
    expect(page.locator("#importances th").first).to_have_text("flipper_length_mm")
    expect(page.locator("#pruning circle")).to_be_visible()


@pytest.mark.parametrize("name", ["penguins", "mass", "amount"])
def test_the_curve_has_room_for_scores_of_any_length(show, layout_faults, name):
    assert layout_faults(show(name, "html"), "#pruning text", [["#pruning svg *", "svg"]]) == []


def test_a_boosted_model_shows_its_curve_and_what_each_tree_adds_to(show, layout_faults):
    page = show("boosted", "html")
    expect(page.locator("#learning circle")).to_be_visible()
    assert layout_faults(page, "#learning text", [["#learning svg *", "svg"]]) == []
    page.select_option("#picker", "2, for Chinstrap")
    assert branches(page)[0] == "softmax score of Chinstrap added in round 2"


def test_a_forest_shows_its_out_of_bag_results(show):
    page = show("forest", "html")
    expect(page.locator("#scores")).to_contain_text("out-of-bag accuracy")
    expect(page.locator("#shuffled")).to_contain_text("bill_length_mm")


@pytest.mark.parametrize(
    "name", ["loan", "credit", "mass", "letter", "forest", "boosted", "awkward"]
)
def test_nothing_overlaps_or_is_clipped(show, layout_faults, name):
    page = show(name, "html")
    page.click("#unfold")
    for width in [1400, 400]:
        page.set_viewport_size({"width": width, "height": 1000})
        assert layout_faults(page, ".node", NESTED) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width


@pytest.mark.parametrize("name", ["penguins", "credit", "soybean"])
def test_what_is_unfolded_at_first_fits_the_width_of_its_window(show, name):
    window = show(name, "html").locator("#window")
    assert window.evaluate("view => view.scrollWidth - view.clientWidth") == 0


def test_a_thousand_leaves_start_folded_and_all_unfold(show):
    page = show("letter", "html")
    assert page.locator(".node").count() < 20
    page.click("#unfold")
    expect(page.locator(".leaf")).to_have_count(1000)
    page.click("#fold")
    expect(page.locator(".node")).to_have_count(3)


def test_names_stay_text(show, awkward_names):
    page = show("awkward", "html")
    assert branches(page) == ['a"b', *(f"</script> = {name}" for name in sorted(awkward_names))]
    page.get_by_role("button", name="onerror").click()
    expect(page.locator("#details h2")).to_have_text('a"b = <img onerror=alert(1) src>')
    expect(page.locator("#importances th")).to_have_text("</script>")
    assert (page.locator("script").count(), page.locator("img").count()) == (2, 0)
