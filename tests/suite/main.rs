//! The integration tests, in one binary. They use the real JDK, ant, xmllint and Chromium, which tests/run installs.

mod rig;
mod samples;
