//! Decodes a stream, and cuts it into pieces that hold whole rows.

use std::io::Read;

use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8};
use memchr::{memchr, memchr2, memrchr2};

use super::quotes::{self, End};
use super::{LINE_LIMIT, count_lines, line_ends, line_too_long, masks};
use crate::error::setting;
use crate::{ErrorKind, Result};

/// What one thread splits at a time: with its cells, about the size of a core's own cache.
const CHUNK_BYTES: usize = 256 << 10;

pub(super) struct Chunks<R> {
    reader: R,
    decoder: Decoder,
    bytes: Vec<u8>,
    /// Decoded, and not yet handed out. It starts a row, on this line.
    text: String,
    line: u64,
    ended: bool,
}

impl<R: Read> Chunks<R> {
    pub(super) fn new(reader: R, label: Option<&str>) -> Result<Self> {
        let encoding = label.map_or(Ok(UTF_8), |label| {
            Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
                let advice = "try one like windows-1252 or gbk";
                setting("encoding", format!("{label:?} is not known; {advice}"))
            })
        })?;
        let (bytes, text) = Default::default();
        Ok(Self { reader, decoder: encoding.new_decoder(), bytes, text, line: 1, ended: false })
    }

    /// Decodes more. A long row doubles the amount, so that scanning it again stays linear.
    fn fill(&mut self) -> Result<()> {
        if self.text.len() > LINE_LIMIT + "\r\n".len() {
            return Err(line_too_long(self.line));
        }
        let wanted = CHUNK_BYTES.max(self.text.len());
        self.bytes.clear();
        self.ended =
            self.reader.by_ref().take(wanted as u64).read_to_end(&mut self.bytes)? < wanted;
        let mut rest = &self.bytes[..];
        loop {
            self.text.reserve(rest.len() + 8);
            match self.decoder.decode_to_string_without_replacement(
                rest,
                &mut self.text,
                self.ended,
            ) {
                (DecoderResult::InputEmpty, _) => return Ok(()),
                (DecoderResult::OutputFull, read) => rest = &rest[read..],
                (DecoderResult::Malformed(..), _) => {
                    let invalid = ErrorKind::Encoding(self.decoder.encoding().name());
                    return Err(invalid.at(self.line_at(self.text.len())));
                }
            }
        }
    }

    fn line_at(&self, position: usize) -> u64 {
        self.line + count_lines(&self.text.as_bytes()[..position])
    }

    /// The text that is certain not to end in half of a CR LF.
    fn settled(&self) -> &str {
        self.text.strip_suffix('\r').filter(|_| !self.ended).unwrap_or(&self.text)
    }

    /// The next whole lines, without taking them. There is at least one, until the end.
    pub(super) fn opening(&mut self) -> Result<&str> {
        while !self.ended {
            if let Some(last) = memrchr2(b'\n', b'\r', self.settled().as_bytes()) {
                return Ok(&self.text[..=last]);
            }
            self.fill()?;
        }
        Ok(&self.text)
    }

    pub(super) fn skip_lines(&mut self, mut count: usize) -> Result<()> {
        while count > 0 && !self.opening()?.is_empty() {
            let opening = self.opening()?.as_bytes();
            let last = line_ends(opening).take(count).enumerate().last();
            let (before, end) = last.unwrap_or((0, opening.len()));
            count -= before + 1;
            self.take(end, &mut String::new());
        }
        Ok(())
    }

    /// Moves the text up to `end` into `chunk`, and returns the line that it starts on.
    fn take(&mut self, end: usize, chunk: &mut String) -> u64 {
        let next_line = self.line_at(end);
        std::mem::swap(&mut self.text, chunk);
        self.text.clear();
        self.text.push_str(&chunk[end..]);
        chunk.truncate(end);
        std::mem::replace(&mut self.line, next_line)
    }

    /// Puts some whole rows in `chunk`, and returns the line that they start on.
    pub(super) fn next(&mut self, delimiter: u8, chunk: &mut String) -> Result<Option<u64>> {
        loop {
            match whole_rows(self.settled().as_bytes(), delimiter, self.ended) {
                Err(quote) => return Err(ErrorKind::OpenQuote.at(self.line_at(quote))),
                Ok(0) if self.ended => return Ok(None),
                Ok(0) => self.fill()?,
                Ok(end) => return Ok(Some(self.take(end, chunk))),
            }
        }
    }
}

/// Where the last whole row ends, or else the position of a quote that swallows rows.
fn whole_rows(text: &[u8], delimiter: u8, ended: bool) -> Result<usize, usize> {
    let is_break = |byte| quotes::is_break(byte, delimiter);
    let last_line_end =
        |from: usize, to: usize| memrchr2(b'\n', b'\r', &text[from..to]).map(|at| from + at + 1);
    let (mut end, mut at) = (0, 0);
    while let Some(quote) = memchr(b'"', &text[at..]).map(|found| at + found) {
        // From a row's first quote on, the rows with simple ones are passed over.
        if let Some(row) = last_line_end(at, quote).or((at == 0).then_some(0)) {
            let intricate = masks::first_intricate(&text[row..], delimiter);
            end = last_line_end(row, intricate.map_or(text.len(), |it| row + it)).unwrap_or(row);
            if end > row {
                at = end;
                continue;
            }
        }
        at = quote + 1;
        // Inside a value, as in 5" disk, a quote is only a character.
        if quote > 0 && !is_break(text[quote - 1]) {
            continue;
        }
        at += match quotes::end(&text[at..], delimiter) {
            End::Standard(length) | End::Escaped(length) => length,
            End::Unseen if !ended => return Ok(end),
            End::Unseen | End::Broken => return Err(quote),
        };
        let goes_on = text.get(at).is_some_and(|&byte| !is_break(byte) && byte != b' ');
        if goes_on && memchr2(b'\n', b'\r', &text[quote..at]).is_some() {
            return Err(quote);
        }
    }
    Ok(if ended { text.len() } else { last_line_end(at, text.len()).unwrap_or(end) })
}
