//! Where results go: standard output, or a file that appears whole or not at all.

use std::fmt::Display;
use std::fs::OpenOptions;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use clap::ValueEnum;
use dt_io::ModelFormat;
use dt_io::internal::OutputFile;
use dt_model::Joint;
use same_file::Handle;

use crate::failure::{Failure, Result, usage};
use crate::input::is_dash;
use crate::interrupt;

/// Set when a model goes to standard output. A report after it would spoil it, and so goes to
/// standard error.
static STDOUT_HOLDS_MODEL: AtomicBool = AtomicBool::new(false);

#[derive(Debug)]
pub(crate) enum Output {
    Stdout,
    File(PathBuf),
}

impl Output {
    /// The output at `path`, which may be none of `inputs`. A file that cannot be written is
    /// refused now, and not after hours of work.
    pub(crate) fn new(path: Option<&Path>, inputs: &[&Path]) -> Result<Self> {
        let Some(path) = path.filter(|path| !is_dash(path)) else { return Ok(Self::Stdout) };
        if path.is_file() {
            let ours = Handle::from_path(path).ok();
            let open = |input: &Path| match input {
                _ if is_dash(input) => Handle::stdin().ok(),
                _ => input.is_file().then(|| Handle::from_path(input).ok())?,
            };
            let within =
                inputs.iter().filter_map(|input| input.read_dir().ok()).flatten().flatten();
            let mut all = inputs.iter().map(PathBuf::from).chain(within.map(|entry| entry.path()));
            if ours.is_some() && all.any(|input| open(&input) == ours) {
                let path = path.display();
                return Err(usage!("{path} is also an input; give --output another name"));
            }
        }
        // Opening a named pipe only to close it would end its reader.
        if path.is_file() || path.is_dir() || !path.exists() {
            drop(OutputFile::create(path)?);
        }
        Ok(Self::File(path.into()))
    }

    /// As [`Output::new`], for CSV.
    pub(crate) fn csv(path: Option<&Path>, inputs: &[&Path]) -> Result<Self> {
        let output = Self::new(path, inputs)?;
        if let Some(other @ ("xlsx" | "xls" | "parquet" | "json" | "dt")) =
            output.extension().as_deref()
        {
            return Err(usage!("--output names a .{other} file, but the result is CSV"));
        }
        Ok(output)
    }

    /// The file's extension, in lower case.
    fn extension(&self) -> Option<String> {
        let Self::File(path) = self else { return None };
        Some(path.extension()?.to_string_lossy().to_lowercase())
    }

    /// The format that was `given`, or else the one that the file's extension names.
    pub(crate) fn format<F: ValueEnum>(&self, given: Option<F>) -> Result<Option<F>> {
        let (None, Some(extension)) = (&given, self.extension()) else { return Ok(given) };
        F::from_str(&extension, true).map(Some).map_err(|_| {
            usage!("there is no format for .{extension} files; --format takes {}", formats::<F>())
        })
    }

    /// For a command without `--format`: the format that the extension names, which must be the
    /// one that `--json` asks for, if it was given.
    pub(crate) fn format_or_json<F: ValueEnum + PartialEq>(
        &self,
        json: Option<F>,
    ) -> Result<Option<F>> {
        let Some(extension) = self.extension() else { return Ok(json) };
        match F::from_str(&extension, true) {
            Ok(named) if json.as_ref().is_none_or(|json| *json == named) => Ok(Some(named)),
            Ok(_) => Err(usage!("--output names a .{extension} file, but --json writes JSON")),
            Err(_) => Err(usage!(
                "there is no format for .{extension} files; --output may end in {}",
                formats::<F>()
            )),
        }
    }

    pub(crate) fn is_terminal(&self) -> bool {
        match self {
            Self::File(path) if is_device(path) => {
                OpenOptions::new().write(true).open(path).is_ok_and(|file| file.is_terminal())
            }
            Self::File(_) => false,
            Self::Stdout => io::stdout().is_terminal(),
        }
    }

    /// Writes what `fill` does. If that fails or is interrupted, an older file stays as it is.
    pub(crate) fn write_with(&self, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let Self::File(path) = self else {
            let (stream, name): (Box<dyn Write>, _) = if STDOUT_HOLDS_MODEL.load(Relaxed) {
                (Box::new(io::stderr()), "standard error")
            } else {
                (Box::new(io::stdout().lock()), "standard output")
            };
            return fill_and_flush(&mut BufWriter::new(stream), name, fill);
        };
        let mut file = OutputFile::create(path)?;
        // A flush may wait on a pipe's reader, so it comes before signals are put off.
        fill_and_flush(&mut file, path.display(), fill)?;
        Ok(interrupt::deferred(|| file.commit())?)
    }

    pub(crate) fn write(&self, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.write_with(|out| Ok(out.write_all(bytes.as_ref())?))
    }
}

fn formats<F: ValueEnum>() -> String {
    let formats = F::value_variants().iter().filter_map(F::to_possible_value);
    crate::report::list(formats.map(|format| format.get_name().to_owned()))
}

fn fill_and_flush(
    out: &mut dyn Write,
    name: impl Display,
    fill: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    fill(out).and_then(|()| Ok(out.flush()?)).map_err(|failure: Failure| failure.writing(name))
}

#[cfg(unix)]
fn is_device(path: &Path) -> bool {
    use std::os::unix::fs::FileTypeExt;

    path.metadata().is_ok_and(|metadata| metadata.file_type().is_char_device())
}

#[cfg(not(unix))]
fn is_device(_: &Path) -> bool {
    false
}

/// A model file to be written, in the format of its name.
#[derive(Debug)]
pub(crate) struct ModelOutput(PathBuf);

impl ModelOutput {
    /// As [`Output::new`]. A model may replace the model that it came from, so only the
    /// `tables` are guarded.
    pub(crate) fn new(path: &Path, tables: &[&Path]) -> Result<Self> {
        let output = Output::new(Some(path), tables)?;
        let instead = match (&output, output.extension().as_deref()) {
            (Output::Stdout, _) => "the report goes to standard output",
            (_, Some("onnx" | "sql")) => "`dt export` converts one",
            (_, Some("svg" | "html" | "dot")) => "`dt show` draws one",
            (_, Some("csv" | "tsv" | "xlsx" | "parquet")) => "this is the name of a table",
            _ => {
                STDOUT_HOLDS_MODEL.store(OutputFile::is_standard_output(path), Relaxed);
                return Ok(Self(path.into()));
            }
        };
        Err(usage!("--output must name a model file, such as model.dt or model.json; {instead}"))
    }

    pub(crate) fn save(&self, joint: &Joint) -> Result<()> {
        Output::File(self.0.clone())
            .write(dt_io::internal::joint_to_bytes(joint, ModelFormat::of_path(&self.0))?)
    }
}

impl Display for ModelOutput {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.display().fmt(f)
    }
}
