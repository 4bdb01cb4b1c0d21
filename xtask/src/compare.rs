//! Starts the comparison in `benches/compare`, and builds what it asks for.

use anyhow::Result;

use crate::process::{Run, cargo};
use crate::python::Environment;
use crate::workspace::{build_dt, target};

pub(crate) fn run(arguments: &[String]) -> Result<()> {
    let environment = Environment::for_checks()?;
    let compare = || {
        let mut python = environment.python("-m benches.compare --target");
        python.arg(target("")).args(arguments);
        python
    };
    if arguments.iter().any(|argument| argument == "--help" || argument == "-h") {
        return compare().run();
    }
    let mut measure = compare();
    // Everything is built before the first measurement, and only if a chosen section runs it.
    for need in compare().arg("--needs").read()?.split_whitespace() {
        match need {
            "peers" => environment.add_peers()?,
            "measure" => cargo("build --release --package dt-benches").run()?,
            "dt" => drop(build_dt()?),
            "dt_trees" => drop(measure.env("PYTHONPATH", environment.build_dt_trees()?)),
            _ => anyhow::bail!("the comparison needs {need:?}, which xtask cannot build"),
        }
    }
    measure.run()
}
