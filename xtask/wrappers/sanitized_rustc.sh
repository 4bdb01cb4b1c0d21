#!/bin/sh
# Compiles one of our crates with AddressSanitizer. Its runtime comes with the stable toolchain,
# but the flag is unstable. Other crates are not instrumented, so that their builds are shared, and
# ours must not borrow their copies of generic functions such as `ptr::read`.
RUSTC_BOOTSTRAP=1 exec "$@" -Z sanitizer=address -Z share-generics=no
