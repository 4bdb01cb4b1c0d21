use dt_core::random::Random;

/// Rows that are drawn in proportion to their weight, in constant time by Walker's alias method.
pub(crate) struct Urn {
    rows: Vec<usize>,
    /// For each row, the chance that picking it stands, and the row that is drawn otherwise.
    /// Empty if the weights are equal, so that they give exactly the unweighted draws.
    aliases: Vec<(f64, usize)>,
}

impl Urn {
    /// `rows` must have positive weight, and there must be one.
    pub(crate) fn new(rows: Vec<usize>, weights: &[f64]) -> Self {
        if rows.iter().all(|&row| weights[row] == weights[rows[0]]) {
            return Self { rows, aliases: Vec::new() };
        }
        let total: f64 = rows.iter().map(|&row| weights[row]).sum();
        let scaled = |&row: &usize| (weights[row] / total * rows.len() as f64, row);
        let mut aliases: Vec<(f64, usize)> = rows.iter().map(scaled).collect();
        let (mut light, mut heavy): (Vec<usize>, Vec<usize>) =
            (0..rows.len()).partition(|&at| aliases[at].0 < 1.0);
        while let (Some(taker), Some(&giver)) = (light.pop(), heavy.last()) {
            aliases[taker].1 = rows[giver];
            aliases[giver].0 -= 1.0 - aliases[taker].0;
            light.extend(heavy.pop_if(|_| aliases[giver].0 < 1.0));
        }
        Self { rows, aliases }
    }

    pub(crate) fn rows(&self) -> &[usize] {
        &self.rows
    }

    #[inline]
    pub(crate) fn draw(&self, random: &mut Random) -> usize {
        let at = random.below(self.rows.len());
        match self.aliases.get(at) {
            Some(&(chance, alias)) if random.unit() >= chance => alias,
            _ => self.rows[at],
        }
    }
}
