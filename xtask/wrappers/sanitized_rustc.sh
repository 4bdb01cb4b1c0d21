#!/bin/sh
# Compiles one of our crates with AddressSanitizer. Its runtime comes with the stable toolchain,
# but the flag is unstable. Other crates need no instrumenting, so their builds are shared.
RUSTC_BOOTSTRAP=1 exec "$@" -Z sanitizer=address
