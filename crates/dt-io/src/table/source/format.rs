//! Tells the formats apart by their first bytes.

use super::archive::Codec;
use crate::{ErrorKind, Result};

/// A tar archive's mark ends here, after those of all others.
const MARKED_BYTES: usize = 262;

#[derive(Clone, Copy, PartialEq)]
pub(in crate::table) enum Format {
    Text,
    Parquet,
    Xlsx,
    Compressed(Codec),
}

impl Format {
    pub(super) fn of(opening: &[u8]) -> Result<Self> {
        let refuse = |what| Err(ErrorKind::NotATable(what).into());
        match &opening[..opening.len().min(MARKED_BYTES)] {
            // The fifth byte starts a Thrift record, and tells Parquet from a column named PAR1.
            [b'P', b'A', b'R', b'1', 0x15, ..] => Ok(Self::Parquet),
            [b'P', b'K', 3, 4, ..] => Ok(Self::Xlsx),
            [0x1f, 0x8b, ..] => Ok(Self::Compressed(Codec::Gzip)),
            // The second is a frame to be skipped, with which pzstd starts.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
                Ok(Self::Compressed(Codec::Zstd))
            }
            [b'B', b'Z', b'h', _, b'1', b'A', b'Y', ..] => refuse("a file compressed with bzip2"),
            [0xfd, b'7', b'z', b'X', b'Z', ..] => refuse("a file compressed with xz"),
            [.., 0, b'u', b's', b't', b'a', b'r'] => refuse("a tar archive"),
            [0xd0, 0xcf, 0x11, 0xe0, ..] => refuse("an xls or an encrypted workbook"),
            [b'{', b'"' | b'\n' | b'\r', ..] | [b'[', b'{' | b'\n' | b'\r', ..] => refuse("JSON"),
            [0x89, b'd', b't', b'm', ..] => refuse("a model"),
            _ => Ok(Self::Text),
        }
    }
}
