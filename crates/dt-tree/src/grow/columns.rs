use dt_core::random::Random;

/// Hands a node its columns: in order if it wants them all, and else drawn without replacement.
#[derive(Default)]
pub(super) struct Columns {
    order: Vec<u32>,
    /// The swaps of the last draw. Undoing them keeps a node's cost to the columns that it drew.
    swaps: Vec<u32>,
}

impl Columns {
    #[inline]
    pub(super) fn draw(
        &mut self,
        count: usize,
        wanted: usize,
        seed: u64,
    ) -> impl Iterator<Item = usize> {
        for (turn, other) in self.swaps.drain(..).enumerate().rev() {
            self.order.swap(turn, other as usize);
        }
        if self.order.len() < count {
            self.order = (0..count as u32).collect();
        }
        let mut random = Random::new(seed);
        (0..count).map(
            #[inline(always)]
            move |turn| {
                if wanted < count {
                    let other = turn + random.below(count - turn);
                    self.order.swap(turn, other);
                    self.swaps.push(other as u32);
                }
                self.order[turn] as usize
            },
        )
    }
}
