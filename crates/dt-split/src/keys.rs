use crate::buffer::Buffer;
use crate::kernels::gather::RowList;
use crate::kernels::isa::vectorised;
use crate::radix;
use crate::ranks::RankedTable;

/// The key of a missing value, which sorts last.
pub(crate) const GAP: u32 = u32::MAX;

/// One column's ranks at one node, or any other order of the node's rows.
#[derive(Debug, Default)]
pub(crate) struct Keys {
    pub(crate) keys: Buffer<u32>,
    /// The range of the known keys; empty if there are none.
    pub(crate) low: u32,
    pub(crate) high: u32,
    pub(crate) has_gaps: bool,
}

impl Keys {
    pub(crate) fn gather(&mut self, table: &RankedTable, column: usize, rows: &RowList) {
        table.gather(column, rows, self.keys.room(rows.len()));
        let (column, keys) = (table.column(column), &mut self.keys[..]);
        let gap = column.distinct;
        (self.low, self.high, self.has_gaps) = vectorised! {
            let (mut low, mut high, mut most) = (GAP, 0, 0);
            if column.has_gaps {
                for key in keys {
                    high = high.max(if *key == gap { 0 } else { *key });
                    *key = if *key == gap { GAP } else { *key };
                    (low, most) = (low.min(*key), most.max(*key));
                }
            } else {
                keys.iter().for_each(|&key| (low, high) = (low.min(key), high.max(key)));
            }
            (low, high, most == GAP)
        };
    }

    /// One value with gaps is not constant.
    pub(crate) fn is_constant(&self) -> bool {
        self.low > self.high || (self.low == self.high && !self.has_gaps)
    }

    /// The number of keys from the lowest known one to the highest.
    pub(crate) fn span(&self) -> usize {
        (self.high - self.low) as usize + 1
    }

    /// Gives every row, missing or not, a new key up to `high`.
    pub(crate) fn rekey(&mut self, high: u32, new: impl Fn(u32) -> u32) {
        self.keys.iter_mut().for_each(|key| *key = new(*key));
        (self.low, self.high, self.has_gaps) = (0, high, false);
    }

    /// Fills `items` with the rows in the order of their keys, and returns how many are known.
    pub(crate) fn sort(&self, items: &mut Vec<u64>, spare: &mut Vec<u64>) -> usize {
        let gap = self.high + u32::from(self.has_gaps);
        items.clear();
        items.extend(self.keys.iter().enumerate().map(|(at, &key)| radix::item(key.min(gap), at)));
        radix::sort(items, spare, self.low, gap);
        items.partition_point(|&item| radix::key(item) <= self.high)
    }
}
