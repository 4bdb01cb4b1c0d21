//! Marks between two axes, as SVG whose size does not grow with the number of points.
//!
//! Styles are attributes, so a chart looks the same in a page and in a file of its own.

mod axis;
mod frame;

use std::collections::BTreeMap;

pub(crate) use axis::{Axis, span};

use crate::picture::COLOURS;
use crate::picture::svg::FAINT_INK;
use crate::words::plain;

/// The edges of the plot, which leave room for the usual labels.
const LEFT: f64 = 72.0;
const RIGHT: f64 = 396.0;
const TOP: f64 = 12.0;
/// The pixels across a dot of a cloud, within which points merge. Fewer make a larger file.
const GRAIN: f64 = 4.0;
/// The opacities of a cloud's dots, from the lightest to the heaviest.
const SHADES: [f64; 5] = [0.25, 0.4, 0.6, 0.8, 1.0];

/// A value on the axis across, and one on the axis up.
pub(crate) type Point = (f64, f64);

#[derive(Debug)]
pub(crate) struct Chart {
    across: Axis,
    up: Axis,
    /// The lower edge of the plot.
    bottom: f64,
    marks: String,
    /// The text below the chart, each piece with the colour that it explains, if any.
    legend: Vec<(Option<&'static str>, String)>,
}

impl Chart {
    /// An empty plot of this many pixels from top to bottom.
    pub(crate) fn new(across: Axis, up: Axis, height: f64) -> Self {
        Self { across, up, bottom: TOP + height, marks: String::new(), legend: Vec::new() }
    }

    pub(crate) fn line(&mut self, points: impl IntoIterator<Item = Point>, colour: &str) {
        self.marks += &format!(
            "<polyline points=\"{}\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"2\" \
             stroke-linejoin=\"round\"/>",
            self.outline(points),
        );
    }

    /// A dashed line across the whole plot at one height.
    pub(crate) fn level(&mut self, value: f64, colour: &str) {
        self.dashes((LEFT, self.y(value)), (RIGHT, self.y(value)), colour);
    }

    /// The same from bottom to top.
    pub(crate) fn upright(&mut self, value: f64, colour: &str) {
        self.dashes((self.x(value), self.bottom), (self.x(value), TOP), colour);
    }

    /// A dashed line from corner to corner, where the values on two like axes are equal.
    pub(crate) fn diagonal(&mut self) {
        self.dashes((LEFT, self.bottom), (RIGHT, TOP), FAINT_INK);
    }

    /// Fills what the points surround.
    pub(crate) fn area(&mut self, points: impl IntoIterator<Item = Point>, opacity: f64) {
        let (points, colour) = (self.outline(points), COLOURS[0]);
        self.marks +=
            &format!("<polygon points=\"{points}\" fill=\"{colour}\" opacity=\"{opacity}\"/>");
    }

    /// Fills the square of side 1 around a point, unless that would not be seen.
    pub(crate) fn tile(&mut self, (across, up): Point, colour: &str, opacity: f64) {
        let [(left, top), (right, bottom)] =
            [-0.5, 0.5].map(|it| (self.x(across + it), self.y(up + it)));
        if opacity >= 0.01 {
            self.marks += &format!(
                "<path d=\"M{left:.1} {top:.1}H{right:.1}V{bottom:.1}H{left:.1}\" fill=\"{colour}\" opacity=\"{opacity:.2}\"/>"
            );
        }
    }

    /// A dot for each of a few points.
    pub(crate) fn dots(
        &mut self,
        points: impl IntoIterator<Item = Point>,
        colour: &str,
        radius: f64,
    ) {
        for (x, y) in points.into_iter().filter_map(|it| self.place(it)).collect::<Vec<_>>() {
            self.marks += &format!(
                "<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{radius}\" fill=\"{colour}\" \
                 stroke=\"#fff\"/>"
            );
        }
    }

    /// Any number of points with their weights, darker where more weight lies together.
    pub(crate) fn cloud(&mut self, points: impl Iterator<Item = (Point, f64)>) {
        let mut cells = BTreeMap::new();
        for (point, weight) in points {
            let Some((x, y)) = self.place(point) else { continue };
            let cell = [x, y].map(|pixel| ((pixel / GRAIN).round() * GRAIN) as i32);
            *cells.entry(cell).or_insert(0.0) += weight;
        }
        let heaviest = cells.values().copied().fold(0.0, f64::max);
        let mut paths = SHADES.map(|_| String::new());
        for ([x, y], weight) in cells {
            let shade = ((weight / heaviest).sqrt() * SHADES.len() as f64) as usize;
            paths[shade.min(SHADES.len() - 1)] += &format!("M{x} {y}h0");
        }
        for (path, opacity) in paths.iter().zip(SHADES).filter(|(path, _)| !path.is_empty()) {
            self.marks += &format!(
                "<path class=\"cloud\" d=\"{path}\" stroke=\"{}\" stroke-width=\"{GRAIN}\" \
                 stroke-linecap=\"round\" opacity=\"{opacity}\"/>",
                COLOURS[0],
            );
        }
    }

    /// Adds any text to the legend: what a colour stands for, or a note.
    pub(crate) fn explain(&mut self, colour: Option<&'static str>, text: &str) {
        self.legend.push((colour, plain(text)));
    }

    fn dashes(&mut self, (left, from): Point, (right, to): Point, colour: &str) {
        self.marks += &format!(
            "<path class=\"guide\" d=\"M{left:.0} {from:.1}L{right:.0} {to:.1}\" \
             stroke=\"{colour}\" stroke-dasharray=\"5 4\"/>"
        );
    }

    fn x(&self, value: f64) -> f64 {
        LEFT + (RIGHT - LEFT) * self.across.along(value)
    }

    fn y(&self, value: f64) -> f64 {
        self.bottom - (self.bottom - TOP) * self.up.along(value)
    }

    fn place(&self, (across, up): Point) -> Option<Point> {
        (across.is_finite() && up.is_finite()).then(|| (self.x(across), self.y(up)))
    }

    /// The points as coordinates. There can be far more than pixels, so of a run in one column of
    /// pixels only the first is kept, and the last if it is elsewhere.
    fn outline(&self, points: impl IntoIterator<Item = Point>) -> String {
        let mut runs: Vec<(Point, Point)> = Vec::new();
        for point in points.into_iter().filter_map(|point| self.place(point)) {
            match runs.last_mut() {
                Some((first, last)) if first.0.round() == point.0.round() => *last = point,
                _ => runs.push((point, point)),
            }
        }
        let ends = |(first, last): (Point, Point)| {
            [Some(first), ((last.1 - first.1).abs() >= 0.5).then_some(last)]
        };
        runs.into_iter().flat_map(ends).flatten().map(|(x, y)| format!("{x:.1},{y:.1} ")).collect()
    }
}
