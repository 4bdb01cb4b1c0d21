"""Measures dt beside other libraries. Run it as `cargo xtask compare`."""
