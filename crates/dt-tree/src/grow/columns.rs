use dt_core::Schema;
use dt_core::internal::Random;
use dt_split::internal::Turn;

/// After more draws than this, and than an eighth of the columns, the order is quicker to write anew.
const LEAST_RENEWED: usize = 256;

/// Hands a node its columns: in order if it wants them all, and else drawn without replacement. The
/// turns of derived columns have the highest numbers, so that they lose a tie.
#[derive(Debug, Default)]
#[doc(hidden)]
pub struct Columns {
    order: Vec<u32>,
    /// The place that each turn of the last draw took its column from. Undoing only those keeps a
    /// node's cost to the columns that it drew.
    taken: Vec<u32>,
}

struct Draw<'a> {
    columns: &'a mut Columns,
    random: Option<Random>,
    number: usize,
    given: u32,
}

impl Columns {
    #[inline]
    pub fn draw(
        &mut self,
        schema: &Schema,
        wanted: usize,
        seed: u64,
    ) -> impl Iterator<Item = Turn> + use<'_> {
        let (count, given) = (schema.all_fields().len(), schema.fields().len() as u32);
        if self.order.len() < count || self.taken.len() > LEAST_RENEWED.max(count / 8) {
            self.order.clear();
            self.order.extend(0..count as u32);
        } else {
            self.taken.iter().for_each(|&place| self.order[place as usize] = place);
        }
        self.taken.clear();
        Draw {
            columns: self,
            random: (wanted < count).then(|| Random::new(seed)),
            number: 0,
            given,
        }
    }
}

impl Iterator for Draw<'_> {
    type Item = Turn;

    #[inline(always)]
    fn next(&mut self) -> Option<Turn> {
        let (Columns { order, taken }, number) = (&mut *self.columns, self.number);
        let mut column = *order.get(number)?;
        if let Some(random) = &mut self.random {
            let place = number + random.below(order.len() - number);
            column = std::mem::replace(&mut order[place], column);
            taken.push(place as u32);
        }
        self.number += 1;
        let number = if column < self.given { number } else { number + order.len() };
        Some(Turn { number: number as u32, column })
    }
}
