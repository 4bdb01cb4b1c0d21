use dt_core::internal::Random;
use dt_split::internal::Turn;

/// After more draws than this, and than an eighth of the columns, the order is quicker to write anew.
const LEAST_RENEWED: usize = 256;

/// Hands a node its columns: in order if it wants them all, and else drawn without replacement.
/// Derived columns come last among those that it wants, so that they lose a tie.
#[derive(Debug, Default)]
#[doc(hidden)]
pub struct Columns {
    order: Vec<u32>,
    /// The place that each turn of the last draw took its column from. Undoing only those keeps a
    /// node's cost to the columns that it drew.
    taken: Vec<u32>,
    /// Room for the derived columns that were drawn.
    derived: Vec<u32>,
}

struct Draw<'a> {
    columns: &'a mut Columns,
    random: Option<Random>,
    number: usize,
    /// How many columns were drawn ahead, and stand first in the order.
    ahead: usize,
}

impl Columns {
    /// Draws among a `count` of columns, of which the first are `given`.
    #[inline]
    pub fn draw(
        &mut self,
        [given, count]: [usize; 2],
        wanted: usize,
        seed: u64,
    ) -> impl Iterator<Item = Turn> + use<'_> {
        if self.order.len() < count || self.taken.len() > LEAST_RENEWED.max(count / 8) {
            self.order.clear();
            self.order.extend(0..count as u32);
        } else {
            self.taken.iter().for_each(|&place| self.order[place as usize] = place);
        }
        self.taken.clear();
        let (mut random, mut ahead) = ((wanted < count).then(|| Random::new(seed)), 0);
        if let Some(random) = random.as_mut().filter(|_| given < count) {
            let mut derived = 0;
            self.derived.resize(wanted, 0);
            for number in 0..wanted {
                let column = self.take(number, random);
                (self.order[number - derived], self.derived[derived]) = (column, column);
                derived += usize::from(column as usize >= given);
            }
            self.order[wanted - derived..wanted].copy_from_slice(&self.derived[..derived]);
            self.taken.extend(0..wanted as u32);
            ahead = wanted;
        }
        Draw { columns: self, random, number: 0, ahead }
    }

    /// Draws one of the columns that are left after `number` draws.
    #[inline(always)]
    fn take(&mut self, number: usize, random: &mut Random) -> u32 {
        let (next, place) = (self.order[number], number + random.below(self.order.len() - number));
        self.taken.push(place as u32);
        std::mem::replace(&mut self.order[place], next)
    }
}

impl Iterator for Draw<'_> {
    type Item = Turn;

    #[inline(always)]
    fn next(&mut self) -> Option<Turn> {
        let (number, next) = (self.number, *self.columns.order.get(self.number)?);
        let column = match &mut self.random {
            Some(random) if number >= self.ahead => self.columns.take(number, random),
            _ => next,
        };
        self.number += 1;
        Some(Turn { number: number as u32, column })
    }
}

#[cfg(test)]
mod tests {
    use super::Columns;

    /// The search keeps the first of tied columns, and its threads the one with the lowest number.
    #[test]
    fn a_date_comes_before_the_parts_drawn_with_it_and_turns_rise() {
        let mut columns = Columns::default();
        for seed in 0..40 {
            let turns = Vec::from_iter(columns.draw([1, 5], 3, seed));
            assert!(turns.iter().map(|turn| turn.number).eq(0..5));
            assert!((0..5).all(|column| turns.iter().any(|turn| turn.column == column)));
            assert!(turns[1..3].iter().all(|turn| turn.column != 0));
        }
    }
}
