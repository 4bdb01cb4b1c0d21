use dt_core::internal::Random;

/// Rows that are drawn in proportion to their weight, in constant time by Walker's alias method.
pub(crate) struct Urn {
    rows: Vec<usize>,
    /// For each row, the chance that picking it stands, and the position that is drawn otherwise.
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
        let scaled = |at: usize| (weights[rows[at]] / total * rows.len() as f64, at);
        let mut aliases: Vec<(f64, usize)> = (0..rows.len()).map(scaled).collect();
        let (mut light, mut heavy): (Vec<usize>, Vec<usize>) =
            (0..rows.len()).partition(|&at| aliases[at].0 < 1.0);
        while let (Some(taker), Some(&giver)) = (light.pop(), heavy.last()) {
            aliases[taker].1 = giver;
            aliases[giver].0 -= 1.0 - aliases[taker].0;
            light.extend(heavy.pop_if(|_| aliases[giver].0 < 1.0));
        }
        Self { rows, aliases }
    }

    pub(crate) fn rows(&self) -> &[usize] {
        &self.rows
    }

    /// Draws `count` rows with replacement, and adds 1 to `drawn` for each.
    pub(crate) fn draw(&self, count: usize, random: &mut Random, drawn: &mut [f64]) {
        // Small counters by position stay in cache where the rows and their weights would not.
        let (mut times, mut own) = (vec![0u32; self.rows.len()], random.clone());
        for _ in 0..count {
            let at = own.below(times.len());
            times[match self.aliases.get(at) {
                Some(&(chance, alias)) if own.unit() >= chance => alias,
                _ => at,
            }] += 1;
        }
        *random = own;
        self.rows.iter().zip(times).for_each(|(&row, times)| drawn[row] += f64::from(times));
    }
}
