use super::SplitCriterion;

/// Whole-number weights below this are "counts", which a criterion may look up in a table.
pub const COUNT_LIMIT: usize = 4096;

/// A [`Statistic`](super::Statistic), added up over some rows.
#[derive(Clone, Copy, Debug)]
pub struct Sums<'a> {
    weight: f64,
    lanes: &'a [f64],
    classes: &'a [u32],
    node_mean: f64,
    counts: bool,
}

impl<'a> Sums<'a> {
    /// Sums of rows with this total weight. As class weights, lane `i` is class `i`.
    #[inline(always)]
    pub fn new(weight: f64, lanes: &'a [f64]) -> Self {
        Self { weight, lanes, classes: &[], node_mean: 0.0, counts: false }
    }

    /// The same sums at a node with these classes present, or this mean target.
    #[doc(hidden)]
    #[inline(always)]
    pub fn at_node(self, classes: &'a [u32], node_mean: f64, counts: bool) -> Self {
        Self { classes, node_mean, counts, ..self }
    }

    /// The sums of other rows at the same node.
    #[doc(hidden)]
    #[inline(always)]
    pub fn of_part(self, weight: f64, lanes: &'a [f64], counts: bool) -> Self {
        Self { weight, lanes, counts, ..self }
    }

    /// The total weight of the rows.
    #[inline(always)]
    pub fn weight(&self) -> f64 {
        self.weight
    }

    /// The statistic's lanes. As class weights, there is one for each class in the node, and
    /// perhaps some empty ones after them. There are always at least two, and where the target
    /// has two classes, lane `i` is class `i`.
    #[inline(always)]
    pub fn lanes(&self) -> &'a [f64] {
        self.lanes
    }

    /// Each lane over the weight: the classes' shares, or the statistic's means.
    #[inline(always)]
    pub fn shares(&self) -> impl Iterator<Item = f64> + use<'a> {
        let weight = self.weight;
        self.lanes.iter().map(move |lane| lane / weight)
    }

    /// The class of the schema that a lane of class weights stands for.
    #[inline(always)]
    pub fn class(&self, lane: usize) -> usize {
        self.classes.get(lane).map_or(lane, |&class| class as usize)
    }

    /// The mean target of the node that these rows are part of; 0 in classification.
    #[inline(always)]
    pub fn node_mean(&self) -> f64 {
        self.node_mean
    }

    /// Whether the weight and every lane are known to be whole numbers below 4,096, so that a
    /// costly function of them can come from a table.
    #[inline(always)]
    pub fn are_counts(&self) -> bool {
        self.counts
    }
}

/// The impurity of a node whose lanes are the weights of these `classes`, out of `count` in all.
/// A node of one class gets the second lane that [`Sums::lanes`] promises.
#[inline(always)]
pub fn class_impurity(
    criterion: &dyn SplitCriterion,
    sums: Sums<'_>,
    classes: &[u32],
    count: usize,
) -> f64 {
    let (&[weight], &[class]) = (sums.lanes, classes) else {
        return criterion.impurity(Sums { classes, ..sums });
    };
    let is_second = count == 2 && class == 1;
    let lanes = &std::hint::select_unpredictable(is_second, [0.0, weight], [weight, 0.0]);
    let classes = &if count == 2 { [0, 1] } else { [class; 2] };
    criterion.impurity(Sums { lanes, classes, ..sums })
}
