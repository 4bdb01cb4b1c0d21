import pytest

BOXES = ".box, .legend > *"
NESTED = [[".box text", ".box"], [BOXES, "svg"]]


@pytest.mark.parametrize(
    "name", ["loan", "penguins", "credit", "soybean", "mass", "letter", "awkward"]
)
def test_nothing_overlaps_or_is_clipped(show, layout_faults, name):
    assert layout_faults(show(name, "svg"), BOXES, NESTED) == []


def test_a_thousand_leaves_are_cut_unless_a_depth_is_given(show, layout_faults):
    assert "the whole tree has 1000 leaves" in show("letter", "svg").text_content(".legend")
    page = show("letter", "svg", "--depth", 1000)
    assert page.locator(".node").count() == 1999
    assert layout_faults(page, BOXES, NESTED) == []


def test_names_stay_text(show, awkward_names):
    page = show("awkward", "svg")
    assert page.locator("script, img, parsererror").count() == 0
    hints = page.locator(".node title").all_text_contents()
    for name in awkward_names:
        assert f"</script> = {name}: 1 row, {name} 100%" in hints
