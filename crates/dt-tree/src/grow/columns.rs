use dt_core::Schema;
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
    /// The columns that were drawn ahead, to be put in that order.
    first: Vec<u32>,
}

impl Columns {
    #[inline]
    pub fn draw(
        &mut self,
        schema: &Schema,
        wanted: usize,
        seed: u64,
    ) -> impl Iterator<Item = Turn> + use<'_> {
        let (count, given) = (schema.all_fields().len(), schema.fields().len());
        if self.order.len() < count || self.taken.len() > LEAST_RENEWED.max(count / 8) {
            self.order.clear();
            self.order.extend(0..count as u32);
        } else {
            self.taken.iter().for_each(|&place| self.order[place as usize] = place);
        }
        self.taken.clear();
        let Self { order, taken, first } = self;
        let mut random = (wanted < count).then(|| Random::new(seed));
        first.clear();
        if let Some(random) = random.as_mut().filter(|_| given < count) {
            first.extend((0..wanted).map(|number| take(order, taken, number, random)));
            first.sort_by_key(|&column| column as usize >= given);
        }
        (0..order.len()).map(
            #[inline(always)]
            move |number| {
                let column = match &mut random {
                    None => order[number],
                    Some(_) if number < first.len() => first[number],
                    Some(random) => take(order, taken, number, random),
                };
                Turn { number: number as u32, column }
            },
        )
    }
}

/// Draws one of the columns that are left after `number` draws.
#[inline(always)]
fn take(order: &mut [u32], taken: &mut Vec<u32>, number: usize, random: &mut Random) -> u32 {
    let (place, next) = (number + random.below(order.len() - number), order[number]);
    taken.push(place as u32);
    std::mem::replace(&mut order[place], next)
}
