//! What surrounds the payload: the magic bytes, the version, a length and a checksum.

use std::collections::VecDeque;
use std::io::{self, Read, Write};

use crc32fast::Hasher;

use crate::Result;
use crate::model::{FORMAT_VERSION, MAGIC, check_version, damaged};

/// The most that is read, and so set aside, on the word of a length in the file.
const PIECE_BYTES: usize = 1 << 24;

pub(super) fn write(parts: &[Vec<u8>], out: &mut impl Write) -> io::Result<()> {
    let length = parts.iter().map(Vec::len).sum::<usize>() as u64;
    let head = [&MAGIC[..], &FORMAT_VERSION.to_le_bytes(), &length.to_le_bytes()].concat();
    let mut checksum = Hasher::new();
    for part in std::iter::once(&head).chain(parts) {
        checksum.update(part);
        out.write_all(part)?;
    }
    out.write_all(&checksum.finalize().to_le_bytes())
}

/// A payload that is read as it is needed, so that a file and its model are not in memory together.
pub(super) struct Payload<'a> {
    pub(super) version: u32,
    source: &'a mut (dyn Read + Send),
    /// The bytes that were peeked at, and the number that are still in the source.
    ahead: VecDeque<u8>,
    unread: u64,
    checksum: Hasher,
}

impl<'a> Payload<'a> {
    pub(super) fn open(source: &'a mut (dyn Read + Send)) -> Result<Self> {
        let (ahead, checksum) = Default::default();
        let mut payload = Self { version: 0, source, ahead, unread: 0, checksum };
        let _magic: [u8; MAGIC.len()] = payload.field()?;
        payload.version = u32::from_le_bytes(payload.field()?);
        check_version(payload.version)?;
        payload.unread = u64::from_le_bytes(payload.field()?);
        Ok(payload)
    }

    /// The number of bytes that are not yet taken.
    pub(super) fn left(&self) -> usize {
        usize::try_from(self.ahead.len() as u64 + self.unread).unwrap_or(usize::MAX)
    }

    /// The next bytes, or as many as are left.
    pub(super) fn take(&mut self, length: usize) -> Result<Vec<u8>> {
        let length = length.min(self.left());
        let mut bytes = Vec::from_iter(self.ahead.drain(..length.min(self.ahead.len())));
        while bytes.len() < length {
            let piece = (length - bytes.len()).min(PIECE_BYTES);
            self.read(piece, &mut bytes)?;
            self.unread -= piece as u64;
        }
        Ok(bytes)
    }

    /// The same, left to be taken.
    pub(super) fn peek(&mut self, length: usize) -> Result<Vec<u8>> {
        let bytes = self.take(length)?;
        self.ahead.extend(&bytes);
        self.ahead.rotate_right(bytes.len());
        Ok(bytes)
    }

    /// Reads to the end, and checks the length and the checksum.
    pub(super) fn close(mut self) -> Result<()> {
        while !self.take(PIECE_BYTES)?.is_empty() {}
        let (found, stored) = (self.checksum.clone().finalize(), self.field()?);
        if self.source.take(1).read_to_end(&mut Vec::new())? > 0 {
            return Err(damaged("it is longer than it says"));
        }
        if found != u32::from_le_bytes(stored) {
            return Err(damaged("its checksum does not match"));
        }
        Ok(())
    }

    fn field<const N: usize>(&mut self) -> Result<[u8; N]> {
        let mut bytes = Vec::new();
        self.read(N, &mut bytes)?;
        Ok(std::array::from_fn(|at| bytes[at]))
    }

    fn read(&mut self, length: usize, bytes: &mut Vec<u8>) -> Result<()> {
        bytes.reserve(length);
        if self.source.take(length as u64).read_to_end(bytes)? < length {
            self.unread = 0;
            return Err(damaged("it is cut short"));
        }
        self.checksum.update(&bytes[bytes.len() - length..]);
        Ok(())
    }
}
