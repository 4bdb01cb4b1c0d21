//! A score against a count, as a small chart.

const SIZE: (f64, f64) = (420.0, 240.0);
/// The edges of the plot, which leave room for the labels of the axes.
const LEFT: f64 = 72.0;
const RIGHT: f64 = 396.0;
const TOP: f64 = 12.0;
const BOTTOM: f64 = 196.0;
/// The width of a digit in the widest of the usual fonts.
const DIGIT_WIDTH: f64 = 9.0;
/// Between a score and the plot.
const LABEL_GAP: f64 = 6.0;
/// The least pixels between the labels of two counts.
const TICK_SPACING: f64 = 44.0;
/// The most steps between the labelled scores.
const SCORE_STEPS: f64 = 6.0;

/// A score at some size of a model.
#[derive(Clone, Copy, Debug)]
pub(super) struct Point {
    pub(super) count: u64,
    pub(super) score: f64,
    /// Its standard error.
    pub(super) error: f64,
}

/// Counts on a logarithmic scale, and scores on an even one.
struct Scale {
    most: f64,
    low: f64,
    high: f64,
}

impl Scale {
    fn x(&self, count: u64) -> f64 {
        let along = libm::log(count.max(1) as f64) / libm::log(self.most.max(2.0));
        LEFT + (RIGHT - LEFT) * along
    }

    fn y(&self, score: f64) -> f64 {
        let up =
            if self.low < self.high { (score - self.low) / (self.high - self.low) } else { 0.5 };
        BOTTOM - (BOTTOM - TOP) * up
    }

    /// The points as coordinates, moved by a number of standard errors.
    fn points<'a>(&self, points: impl Iterator<Item = &'a Point>, errors: f64) -> String {
        let place = |point: &Point| {
            let y = self.y(point.score + errors * point.error);
            format!("{:.1},{y:.1} ", self.x(point.count))
        };
        points.map(place).collect()
    }
}

/// The points as an SVG element, unless there are none. `unit` is what they count, and `label`
/// writes a score.
pub(super) fn render(
    points: &[Point],
    dot: Option<Point>,
    unit: &str,
    label: impl Fn(f64) -> String,
) -> Option<String> {
    let scale = Scale {
        most: points.iter().map(|point| point.count).max()? as f64,
        low: points.iter().map(|point| point.score - point.error).reduce(f64::min)?,
        high: points.iter().map(|point| point.score + point.error).reduce(f64::max)?,
    };

    // Long scores move the picture's left edge out.
    let (mut svg, mut edge) = (String::new(), 0.0f64);
    for score in round_scores(&scale) {
        let (y, label) = (scale.y(score), label(score));
        edge = edge.min(LEFT - LABEL_GAP - DIGIT_WIDTH * label.len() as f64);
        svg += &format!("<path class=\"grid\" d=\"M{LEFT} {y:.1}H{RIGHT}\"/>");
        svg += &format!(
            "<text x=\"{}\" y=\"{:.1}\" text-anchor=\"end\">{label}</text>",
            LEFT - LABEL_GAP,
            y + 4.0
        );
    }
    for count in round_counts(&scale) {
        let (x, y) = (scale.x(count), BOTTOM + 18.0);
        svg += &format!("<path class=\"grid\" d=\"M{x:.1} {TOP}V{}\"/>", BOTTOM + 4.0);
        svg += &format!("<text x=\"{x:.1}\" y=\"{y}\" text-anchor=\"middle\">{count}</text>");
    }
    let (x, y) = ((LEFT + RIGHT) / 2.0, SIZE.1 - 6.0);
    svg += &format!("<text x=\"{x}\" y=\"{y}\" text-anchor=\"middle\">{unit}</text>");
    // There can be far more points than pixels.
    let mut drawn = points.to_vec();
    drawn.dedup_by_key(|point| scale.x(point.count).round());
    let band = scale.points(drawn.iter(), 1.0) + &scale.points(drawn.iter().rev(), -1.0);
    svg += &format!("<polygon points=\"{band}\"/>");
    svg += &format!("<polyline points=\"{}\"/>", scale.points(drawn.iter(), 0.0));

    if let Some(dot) = dot {
        let (x, y) = (scale.x(dot.count), scale.y(dot.score));
        svg += &format!("<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"5\"/>");
    }
    let (width, height) = (SIZE.0 - edge, SIZE.1);
    Some(format!("<svg class=\"chart\" viewBox=\"{edge} 0 {width} {height}\">{svg}</svg>"))
}

/// The multiples of 1, 2 or 5 times a power of ten that lie in the scale.
fn round_scores(scale: &Scale) -> Vec<f64> {
    let least = (scale.high - scale.low) / SCORE_STEPS;
    let power = libm::exp10(libm::log10(least).floor());
    let steps = [1.0, 2.0, 5.0, 10.0].map(|digit| digit * power);
    let Some(step) = steps.into_iter().find(|&step| step >= least && step > 0.0) else {
        return vec![scale.low];
    };
    let first = (scale.low / step).ceil();
    let multiples = (0..=SCORE_STEPS as u32).map(|at| (first + f64::from(at)) * step);
    multiples.filter(|&score| score <= scale.high).collect()
}

/// Those of 1, 2, 5, 10, 20, … that have room for a label.
fn round_counts(scale: &Scale) -> impl Iterator<Item = u64> {
    let round = (0..12).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u64.pow(power)));
    let mut free = LEFT;
    round.take_while(|&count| count as f64 <= scale.most).filter(move |&count| {
        let fits = scale.x(count) >= free;
        if fits {
            free = scale.x(count) + TICK_SPACING;
        }
        fits
    })
}
