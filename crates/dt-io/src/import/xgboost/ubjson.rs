//! Universal Binary JSON, for serde. A value is a byte for its type and then its contents, with the highest
//! byte first. A list or an object may give its items' one type after `$`, and their count after `#`.

use serde::de::value::Error;
use serde::de::{
    Deserialize, DeserializeSeed, Deserializer, Error as _, MapAccess, SeqAccess, Visitor,
};

/// serde recurses on the depth.
const MOST_DEPTH: usize = 32;

pub(super) fn from_slice<'a, T: Deserialize<'a>>(mut bytes: &'a [u8]) -> Result<T, Error> {
    T::deserialize(Value::next(&mut bytes, None, 0)?)
}

/// One whose type has been read.
struct Value<'r, 'a> {
    rest: &'r mut &'a [u8],
    kind: u8,
    depth: usize,
}

/// What is left of a list or an object.
struct Items<'r, 'a> {
    rest: &'r mut &'a [u8],
    kind: Option<u8>,
    count: Option<usize>,
    depth: usize,
}

fn cut_short() -> Error {
    Error::custom("it is cut short")
}

fn take<const N: usize>(rest: &mut &[u8]) -> Result<[u8; N], Error> {
    let (bytes, after) = rest.split_first_chunk().ok_or_else(cut_short)?;
    *rest = after;
    Ok(*bytes)
}

/// Takes this byte, if it is next.
fn skip(rest: &mut &[u8], byte: u8) -> bool {
    rest.strip_prefix(&[byte]).map(|after| *rest = after).is_some()
}

fn integer(rest: &mut &[u8], kind: u8) -> Result<i64, Error> {
    Ok(match kind {
        b'i' => i8::from_be_bytes(take(rest)?).into(),
        b'U' => u8::from_be_bytes(take(rest)?).into(),
        b'I' => i16::from_be_bytes(take(rest)?).into(),
        b'l' => i32::from_be_bytes(take(rest)?).into(),
        b'L' => i64::from_be_bytes(take(rest)?),
        _ => return Err(Error::custom(format!("it has a value of the unknown type {kind}"))),
    })
}

/// No length is more than the bytes that are left.
fn length(rest: &mut &[u8]) -> Result<usize, Error> {
    let [kind] = take(rest)?;
    usize::try_from(integer(rest, kind)?).ok().filter(|&it| it <= rest.len()).ok_or_else(cut_short)
}

impl<'r, 'a> Value<'r, 'a> {
    fn next(rest: &'r mut &'a [u8], kind: Option<u8>, depth: usize) -> Result<Self, Error> {
        let [kind] = kind.map_or_else(|| take(rest), |kind| Ok([kind]))?;
        Ok(Self { rest, kind, depth })
    }

    fn items(self) -> Result<Items<'r, 'a>, Error> {
        let Self { rest, depth, .. } = self;
        let kind = skip(rest, b'$').then(|| take(rest)).transpose()?.map(|[kind]| kind);
        let count = skip(rest, b'#').then(|| length(rest)).transpose()?;
        // Items of no bytes could be repeated without end.
        if depth == MOST_DEPTH || matches!(kind, Some(b'Z' | b'T' | b'F')) {
            return Err(Error::custom("it is nested too deeply, or has a list of nothing"));
        }
        Ok(Items { rest, kind, count, depth: depth + 1 })
    }
}

impl<'a> Deserializer<'a> for Value<'_, 'a> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.kind {
            b'Z' => visitor.visit_unit(),
            b'T' | b'F' => visitor.visit_bool(self.kind == b'T'),
            b'd' => visitor.visit_f32(f32::from_be_bytes(take(self.rest)?)),
            b'D' => visitor.visit_f64(f64::from_be_bytes(take(self.rest)?)),
            b'S' => {
                let length = length(self.rest)?;
                let text = self.rest.split_off(..length).ok_or_else(cut_short)?;
                visitor.visit_borrowed_str(str::from_utf8(text).map_err(Error::custom)?)
            }
            b'[' => visitor.visit_seq(self.items()?),
            b'{' => visitor.visit_map(self.items()?),
            kind => visitor.visit_i64(integer(self.rest, kind)?),
        }
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.kind == b'Z' { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    serde::forward_to_deserialize_any! {
        <W: Visitor<'a>>
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct
        newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

impl<'a> Items<'_, 'a> {
    /// The next value of this `kind`, unless the count or the byte at the `end` says that there is none.
    fn next<S: DeserializeSeed<'a>>(
        &mut self,
        seed: S,
        kind: Option<u8>,
        end: u8,
    ) -> Result<Option<S::Value>, Error> {
        match &mut self.count {
            Some(0) => return Ok(None),
            Some(count) => *count -= 1,
            None if skip(self.rest, end) => return Ok(None),
            None => {}
        }
        seed.deserialize(Value::next(self.rest, kind, self.depth)?).map(Some)
    }
}

impl<'a> SeqAccess<'a> for Items<'_, 'a> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'a>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        self.next(seed, self.kind, b']')
    }
}

impl<'a> MapAccess<'a> for Items<'_, 'a> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'a>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        self.next(seed, Some(b'S'), b'}')
    }

    fn next_value_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(Value::next(self.rest, self.kind, self.depth)?)
    }
}
