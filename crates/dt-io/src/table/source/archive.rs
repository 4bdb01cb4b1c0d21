//! Text that is compressed, and is unpacked as it is read.

use std::io::{self, Read};
#[cfg(feature = "compression")]
use std::io::{BufRead, BufReader};

#[cfg(feature = "compression")]
use flate2::bufread::GzDecoder;

use crate::error::unreadable;
use crate::{Error, Result};

/// How much more is unpacked to see whether a faulty row comes of damage. A stream may be endless.
const SEARCHED_BYTES: u64 = 1 << 30;

#[derive(Clone, Copy, PartialEq)]
pub(in crate::table) enum Codec {
    Gzip,
    Zstd,
}

impl Codec {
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

/// The unpacked bytes.
pub(super) struct Archive<'a> {
    codec: Codec,
    decoder: Box<dyn Read + 'a>,
    fault: Option<String>,
}

impl<'a> Archive<'a> {
    pub(super) fn open(codec: Codec, packed: impl Read + 'a) -> Result<Self> {
        Ok(Self { codec, decoder: codec.decoder(packed)?, fault: None })
    }

    /// The archive's own fault, if it has one. Damage may garble rows, and so cause an `error`,
    /// long before the checksum tells of it.
    pub(super) fn cause_of(&mut self, error: &Error) -> Option<Error> {
        if error.line().is_some() && self.fault.is_none() {
            // Reading notes the fault.
            drop(io::copy(&mut self.take(SEARCHED_BYTES), &mut io::sink()));
        }
        let name = if self.codec == Codec::Gzip { "gzip" } else { "Zstandard" };
        Some(unreadable(name, self.fault.as_ref()?))
    }
}

impl Read for Archive<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.decoder.read(buffer).inspect_err(|error| {
            self.fault = match error.kind() {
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
