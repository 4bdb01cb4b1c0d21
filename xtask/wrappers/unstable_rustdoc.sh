#!/bin/sh
# Rustdoc with its unstable options, such as JSON. Cargo must not see the variable: build scripts
# watch it, so nearly every dependency would be compiled again.
RUSTC_BOOTSTRAP=1 exec rustdoc "$@"
