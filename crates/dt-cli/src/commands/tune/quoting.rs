//! Words as they are typed in a POSIX shell.

use std::ffi::OsStr;

use dt_explain::internal::is_plain;

/// The only control character that this leaves is a line break at the end of the word, which a
/// shell would cut from the output of `printf`.
pub(super) fn quoted(word: &OsStr) -> String {
    let plain = word.to_str().filter(|text| text.chars().all(is_plain));
    if let Some(quoted) = plain.and_then(|text| shlex::try_quote(text).ok()) {
        return quoted.into();
    }
    let bytes = word.as_encoded_bytes();
    let breaks = bytes.iter().rev().take_while(|&&byte| byte == b'\n').count();
    let escaped = |&byte: &u8| match byte {
        b'\n' => r"\n".into(),
        b'%' => "%%".into(),
        _ if byte.is_ascii_alphanumeric() || b" _.,/=".contains(&byte) => char::from(byte).into(),
        _ => format!("\\{byte:03o}"),
    };
    let format: String = bytes[..bytes.len() - breaks].iter().map(escaped).collect();
    format!("\"$(printf '{format}'){}\"", "\n".repeat(breaks))
}
