//! Holds the present API to the frozen listing of the last release.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, ensure};

use super::{Listings, NEEDS, facts, read};
use crate::log::note;

/// The last release. `docs/development.md` tells how to freeze the next.
pub(crate) const COMMIT: &str = "3671dd1845850ff1e4694fdc95f92fadda63cf0d";
/// Its listing, which no command writes.
const FROZEN: &str = "xtask/released";
const CHECKSUM: u32 = 0xa5255a28;

pub(super) fn check(present: &Listings) -> Result<()> {
    let released = read(Path::new(FROZEN))?;
    let found = checksum(&released);
    ensure!(
        found == CHECKSUM,
        "{FROZEN} was altered (its checksum is {found:#010x}); only a new release may change it"
    );
    let mut count = 0;
    for name in released.keys() {
        for fault in breaks(&facts(&released, name), &facts(present, name)) {
            note(format_args!("{name}: {fault}"));
            count += 1;
        }
    }
    ensure!(count == 0, "programs written against the release would break: {count} listed above");
    Ok(())
}

/// What a program may no longer use, and what it must newly supply to go on using something.
fn breaks(released: &BTreeSet<&str>, present: &BTreeSet<&str>) -> Vec<String> {
    let gone = released.difference(present).filter(|fact| !fact.contains(NEEDS));
    let demanded = present
        .difference(released)
        .filter(|fact| fact.split_once(NEEDS).is_some_and(|(usage, _)| released.contains(usage)));
    let gone = gone.map(|fact| format!("gone or changed: {fact}"));
    gone.chain(demanded.map(|fact| format!("new demand: {fact}"))).collect()
}

/// By lines, as a checkout may change their endings.
fn checksum(listings: &Listings) -> u32 {
    let lines = listings.iter().flat_map(|(name, text)| [&**name].into_iter().chain(text.lines()));
    crc32fast::hash(lines.collect::<Vec<_>>().join("\n").as_bytes())
}

#[cfg(test)]
mod tests {
    const RELEASED: [&str; 3] = ["fit()", "fit() needs X", "fit(depth=3)"];

    fn breaks(present: &[&str]) -> Vec<String> {
        super::breaks(&RELEASED.into(), &present.iter().copied().collect())
    }

    #[test]
    fn additions_and_dropped_demands_break_nothing() {
        let present = ["fit()", "fit(depth=3)", "fit(seed=0)", "tune()", "tune() needs X"];
        assert_eq!(breaks(&present), [""; 0]);
    }

    #[test]
    fn a_changed_fact_and_a_new_demand_on_a_released_use_are_breaks() {
        let present = ["fit()", "fit() needs X", "fit() needs y", "fit(depth=4)"];
        assert_eq!(
            breaks(&present),
            ["gone or changed: fit(depth=3)", "new demand: fit() needs y"]
        );
    }
}
