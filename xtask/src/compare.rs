//! Starts the comparison in `benches/compare`, and builds what it asks for.

use anyhow::Result;

use crate::log::note;
use crate::process::Run;
use crate::product::Product;
use crate::python::Environment;
use crate::workspace::target;

pub(crate) fn run(arguments: &[String]) -> Result<()> {
    let environment = Environment::for_checks()?;
    let compare = || {
        let mut python = environment.python("-m benches.compare --target");
        python.arg(target("")).args(arguments);
        python
    };
    let has = |flag| arguments.iter().any(|argument| argument == flag);
    if has("--help") || has("-h") {
        return compare().run();
    }
    // Everything is built before the first measurement, and only if a chosen section runs it.
    let (mut measure, mut packages) = (compare(), vec!["dt-benches"]);
    for need in compare().arg("--needs").read()?.split_whitespace() {
        match need {
            "peers" | "workloads" => {
                environment.add_optional(&format!("requirements/{need}.txt"))?
            }
            "lleaves" => {
                if environment.apart(need).is_err() {
                    note(format_args!("warning: {need} cannot be installed, and will be skipped"));
                }
            }
            "dt" => packages.push("dt-cli"),
            "dt_trees" => packages.push("dt-python"),
            _ => anyhow::bail!("the comparison needs {need:?}, which xtask cannot build"),
        }
    }
    let product =
        if has("--quick") { Product::for_checks()? } else { Product::for_users(&packages)? };
    measure.arg("--programs").arg(&product.folder).env("PYTHONPATH", product.python_path()).run()
}
