//! Text that is compressed, and is unpacked as it is read.

use std::cell::RefCell;
use std::io::{self, Read};
#[cfg(feature = "compression")]
use std::io::{BufRead, BufReader};
use std::rc::Rc;

#[cfg(feature = "compression")]
use flate2::bufread::GzDecoder;

use super::unreadable;
use crate::{Error, Result};

/// How much more is unpacked to see whether a faulty row comes of damage. A stream may be endless.
const SEARCHED_BYTES: u64 = 1 << 30;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Codec {
    Gzip,
    Zstd,
}

impl Codec {
    fn name(self) -> &'static str {
        match self {
            Self::Gzip => "gzip",
            Self::Zstd => "Zstandard",
        }
    }

    /// Either decoder goes on through all the members or frames of a file.
    #[cfg(feature = "compression")]
    fn decoder<'a>(self, packed: impl Read + 'a) -> Result<Box<dyn Read + 'a>> {
        Ok(match self {
            Self::Gzip => Box::new(Members(Some(GzDecoder::new(BufReader::new(packed))))),
            Self::Zstd => Box::new(zstd::Decoder::new(packed)?),
        })
    }

    #[cfg(not(feature = "compression"))]
    fn decoder<'a>(self, _: impl Read + 'a) -> Result<Box<dyn Read + 'a>> {
        Err(crate::ErrorKind::FeatureOff { feature: "compression" }.into())
    }
}

/// The members of a gzip file. Zeros may follow one, as they do on tape and in files of fixed blocks.
#[cfg(feature = "compression")]
struct Members<R>(Option<GzDecoder<R>>);

#[cfg(feature = "compression")]
impl<R: BufRead> Read for Members<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            let length = member.read(buffer)?;
            if length > 0 || buffer.is_empty() {
                return Ok(length);
            }
            let rest = member.get_mut().fill_buf()?;
            match rest.iter().take_while(|&&byte| byte == 0).count() {
                _ if rest.is_empty() => self.0 = None,
                0 => self.0 = self.0.take().map(|ended| GzDecoder::new(ended.into_inner())),
                zeros => member.get_mut().consume(zeros),
            }
        }
        Ok(0)
    }
}

/// The unpacked bytes. Clones share their position.
#[derive(Clone)]
pub(in crate::table) struct Archive<'a>(Rc<RefCell<Unpacking<'a>>>);

struct Unpacking<'a> {
    codec: Codec,
    decoder: Box<dyn Read + 'a>,
    fault: Option<String>,
}

impl<'a> Archive<'a> {
    pub(super) fn open(codec: Codec, packed: impl Read + 'a) -> Result<Self> {
        let decoder = codec.decoder(packed)?;
        Ok(Self(Rc::new(RefCell::new(Unpacking { codec, decoder, fault: None }))))
    }

    /// What to report for an error that ended the reading: the archive's own fault, if it has one.
    /// Damage may garble rows long before the checksum tells of it.
    pub(super) fn cause_of(&self, error: Error) -> Error {
        if error.line().is_some() && self.0.borrow().fault.is_none() {
            // Reading notes the fault.
            drop(io::copy(&mut self.clone().take(SEARCHED_BYTES), &mut io::sink()));
        }
        let Unpacking { codec, fault, .. } = &*self.0.borrow();
        fault.as_ref().map_or(error, |fault| unreadable(codec.name(), fault))
    }
}

/// [`Archive::cause_of`], for text that may not be in one.
pub(in crate::table) fn cause_of(error: Error, archive: Option<&Archive<'_>>) -> Error {
    match archive {
        Some(archive) => archive.cause_of(error),
        None => error,
    }
}

impl Read for Archive<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Unpacking { decoder, fault, .. } = &mut *self.0.borrow_mut();
        decoder.read(buffer).inspect_err(|error| {
            *fault = match error.kind() {
                io::ErrorKind::UnexpectedEof => Some("it is cut short".into()),
                io::ErrorKind::InvalidInput | io::ErrorKind::Other => {
                    Some(format!("it is damaged ({error})"))
                }
                // The decoders pass on what the source of their bytes reports.
                _ => None,
            };
        })
    }
}
