//! What a browser makes of the SVG is tested in the repository's `tests/browser`.

use dt_explain::TreeView;
use dt_model::Side;

use crate::trees::*;

fn nodes_in(svg: &str) -> usize {
    svg.matches("<g class=\"node\">").count()
}

#[test]
fn a_branch_is_as_wide_as_its_rows() {
    let svg = TreeView::new(&loan()).svg();
    let widths = svg.split("stroke-width=\"").skip(1).map(|rest| rest.split('"').next().unwrap());
    // One pixel, and 13 more for all 15 rows; the branches have 9, 6, 3 and 6.
    assert_eq!(widths.collect::<Vec<_>>(), ["8.8", "6.2", "3.6", "6.2"]);
}

#[test]
fn a_large_picture_is_cut_and_says_so_unless_a_depth_is_given() {
    let tree = ladder(numeric("x"), (0..99).map(f64::from));
    let (view, note) = (TreeView::new(&tree), "Cut at depth 23; the whole tree has 100 leaves");
    assert_eq!(nodes_in(&view.svg()), 47);
    assert!(view.svg().contains(note) && view.dot().contains(note));
    assert_eq!(nodes_in(&view.max_depth(99).svg()), 199);
    assert!(!view.max_depth(99).svg().contains("Cut at"));
}

#[test]
fn a_long_chain_is_drawn_whole_on_request() {
    let tree = ladder(numeric("x"), (0..20_000).map(f64::from));
    assert_eq!(nodes_in(&TreeView::new(&tree).max_depth(usize::MAX).svg()), 40_001);
}

#[test]
fn a_long_list_of_levels_is_shortened() {
    let names: Vec<String> =
        (0..40).map(|level| format!("a rather long name {level:02}")).collect();
    let field = categorical("c", &names.iter().map(String::as_str).collect::<Vec<_>>());
    let tree = chain(vec![field], vec![subset(0, &Vec::from_iter(0..20), Side::Right)]);
    assert_eq!(TreeView::new(&tree).svg().matches(">and 17 more<").count(), 2);
}

#[test]
fn dot_joins_each_node_to_its_parent() {
    let dot = TreeView::new(&loan()).dot();
    let edges: Vec<_> =
        dot.lines().filter_map(|line| line.trim().split_once(", penwidth")).collect();
    let expected = [(0, 1, "否"), (1, 2, "否"), (1, 3, "是"), (0, 4, "是")];
    let expected = expected.map(|(from, to, level)| format!("{from} -> {to} [label=\"{level}\""));
    assert_eq!(edges.iter().map(|edge| edge.0).collect::<Vec<_>>(), expected);
    assert!(dot.contains("  0 [label=\"有自己的房子\\n15 rows\\n是 60%\"];\n"));
}

#[test]
fn names_stay_text() {
    let tree = named("<b>\"&lt;\\N\u{0}");
    let (svg, dot) = (TreeView::new(&tree).svg(), TreeView::new(&tree).dot());
    assert!(svg.contains(">&lt;b&gt;&quot;&amp;lt;\\N</text>"));
    assert!(!svg.contains("<b>") && !svg.contains('\0'));
    assert_eq!(dot.matches("<b>").count(), dot.matches(r#"<b>\"&amp;lt;\\N"#).count());
    assert_eq!(dot.matches("<b>").count(), 5);
}
