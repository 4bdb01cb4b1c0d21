//! What a column's stored integers or bytes stand for.

use std::fmt::Display;

use num_bigint::BigInt;
use parquet::basic::{ConvertedType, LogicalType, TimeUnit, Type};
use parquet::errors::{ParquetError, Result};
use parquet::schema::types::ColumnDescriptor;

use super::hints::Hints;
use crate::table::grid::Slot;
use crate::table::values::dates;

const SECONDS_PER_DAY: i128 = 86_400;
/// As PostgreSQL and DuckDB count, when they give an interval in seconds.
const DAYS_PER_MONTH: i128 = 30;
/// About 300 digits. Finding them takes time in the square of their number.
const MOST_DECIMAL_BYTES: usize = 128;

#[derive(Clone, Copy)]
pub(super) enum Meaning {
    Plain,
    Unsigned,
    HalfFloat,
    Decimal {
        scale: i32,
    },
    Days,
    /// Periods of so many months.
    Months(i128),
    Timestamp {
        per_second: i128,
    },
    TimeOfDay {
        per_second: i128,
    },
    Duration {
        per_second: i128,
    },
    Interval,
    Uuid,
}

impl Meaning {
    /// Older writers give only a converted type, and newer types have only a logical one.
    pub(super) fn of(column: &ColumnDescriptor, hints: &Hints) -> Option<Self> {
        use ConvertedType as Old;

        if column.max_rep_level() > 0 || column.path().parts().len() > 1 {
            return None;
        }
        let ticks = |unit: &TimeUnit| match unit {
            TimeUnit::MILLIS => 1_000,
            TimeUnit::MICROS => 1_000_000,
            TimeUnit::NANOS => 1_000_000_000,
        };
        // fastparquet stores the durations of pandas as times of day.
        let in_pandas = hints.types.get(column.name()).map_or("", String::as_str);
        let time = |per_second| match in_pandas.starts_with("timedelta") {
            true => Self::Duration { per_second },
            false => Self::TimeOfDay { per_second },
        };
        Some(match (column.logical_type_ref(), column.converted_type()) {
            (Some(LogicalType::Timestamp(it)), _) => {
                Self::Timestamp { per_second: ticks(&it.unit) }
            }
            (Some(LogicalType::Time(it)), _) => time(ticks(&it.unit)),
            (Some(LogicalType::Uuid), _) => Self::Uuid,
            (Some(LogicalType::Float16), _) => Self::HalfFloat,
            (_, Old::TIMESTAMP_MILLIS) => Self::Timestamp { per_second: 1_000 },
            (_, Old::TIMESTAMP_MICROS) => Self::Timestamp { per_second: 1_000_000 },
            (_, Old::TIME_MILLIS) => time(1_000),
            (_, Old::TIME_MICROS) => time(1_000_000),
            (_, Old::DATE) => Self::Days,
            (_, Old::INTERVAL) => Self::Interval,
            (_, Old::DECIMAL) => Self::Decimal { scale: column.type_scale() },
            (_, Old::UINT_32 | Old::UINT_64) => Self::Unsigned,
            (_, Old::UTF8 | Old::ENUM | Old::JSON) => Self::Plain,
            _ => match (column.physical_type(), hints.durations.get(column.name())) {
                (Type::BYTE_ARRAY | Type::FIXED_LEN_BYTE_ARRAY, _) => return None,
                (Type::INT64, Some(&per_second)) => Self::Duration { per_second },
                // Periods are stored as counts since 1970.
                _ => match in_pandas {
                    "period[D]" => Self::Days,
                    "period[M]" => Self::Months(1),
                    "period[Q-DEC]" => Self::Months(3),
                    "period[Y-DEC]" | "period[A-DEC]" => Self::Months(12),
                    _ => Self::Plain,
                },
            },
        })
    }

    pub(super) fn is_duration(self) -> bool {
        matches!(self, Self::Duration { .. } | Self::Interval)
    }

    pub(super) fn integer(self, number: i128, text: &mut String) -> Slot {
        match self {
            Self::Days => Slot::Date((number * SECONDS_PER_DAY) as f64),
            Self::Months(length) => {
                let (years, month) =
                    ((number * length).div_euclid(12), (number * length).rem_euclid(12));
                Slot::stored(&format!("{:04}-{:02}-01", 1970 + years, month + 1), text)
            }
            Self::Timestamp { per_second } => Slot::Date(dates::from_ticks(number, per_second)),
            // The least integer is NumPy's "not a time", which fastparquet may store as it is.
            Self::Duration { .. } if number == i64::MIN.into() => Slot::EMPTY,
            Self::Duration { per_second } => Slot::Number(dates::from_ticks(number, per_second)),
            Self::TimeOfDay { per_second } => {
                let second = number / per_second;
                let (hour, minute) = (second / 3600, second / 60 % 60);
                Slot::stored(&format!("{hour:02}:{minute:02}:{:02}", second % 60), text)
            }
            Self::Decimal { scale } if scale > 0 => scaled(number, scale),
            _ if number.unsigned_abs() < 1 << f64::MANTISSA_DIGITS => Slot::Number(number as f64),
            // As a category or a kept column, a long identifier needs all of its digits.
            _ => Slot::stored(&number.to_string(), text),
        }
    }

    pub(super) fn bytes(self, bytes: &[u8], text: &mut String) -> Result<Slot> {
        Ok(match (self, bytes.as_chunks()) {
            (Self::Decimal { scale }, _) if bytes.len() <= MOST_DECIMAL_BYTES => {
                let number = BigInt::from_signed_bytes_be(bytes);
                match i128::try_from(&number) {
                    Ok(number) => self.integer(number, text),
                    Err(_) if scale > 0 => scaled(number, scale),
                    Err(_) => Slot::stored(&number.to_string(), text),
                }
            }
            (Self::HalfFloat, (_, &[low, high])) => {
                Slot::Number(half::f16::from_le_bytes([low, high]).to_f64())
            }
            (Self::Interval, (&[months, days, millis], [])) => {
                let [months, days, millis] =
                    [months, days, millis].map(|part| i128::from(u32::from_le_bytes(part)));
                let seconds = (months * DAYS_PER_MONTH + days) * SECONDS_PER_DAY;
                Slot::Number(dates::from_ticks(seconds * 1_000 + millis, 1_000))
            }
            (Self::Uuid, _) => {
                let written = bytes.iter().enumerate().map(|(at, byte)| {
                    format!("{}{byte:02x}", if matches!(at, 4 | 6 | 8 | 10) { "-" } else { "" })
                });
                Slot::stored(&written.collect::<String>(), text)
            }
            (Self::Plain, _) => Slot::stored(str::from_utf8(bytes)?, text),
            _ => return Err(ParquetError::General(format!("a number has {} bytes", bytes.len()))),
        })
    }
}

/// Through its digits, a decimal rounds once, as it does when read from text.
fn scaled(digits: impl Display, scale: i32) -> Slot {
    Slot::Number(format!("{digits}e-{scale}").parse().unwrap_or(f64::NAN))
}
