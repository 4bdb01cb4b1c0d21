use std::path::PathBuf;

use clap::{Args, ValueEnum};
use dt_export::{Dialect, SqlOptions};
use dt_io::ModelFormat;
use dt_io::internal::joint_to_bytes;

use crate::failure::{Result, usage};
use crate::flags::{CutOffFlags, TargetFlag, one_of, one_target, refuse_any};
use crate::output::Output;
use crate::{console, report};

#[derive(Debug, Args)]
#[command(after_help = "\
An export predicts exactly what the model does. Where a format cannot, it is refused.

Examples:
  dt export loans.dt -o loans.onnx --class bad --threshold 0.2
  dt export loans.dt -o loans.sql --table applicants --dialect postgres
  dt export loans.dt -o loans.sql --plain --schema lending --table applicants")]
pub(crate) struct Export {
    /// A model file of dt, LightGBM, XGBoost or CatBoost
    model: PathBuf,

    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE", required_unless_present = "format")]
    output: Option<PathBuf>,

    /// What to write [default: by the extension of --output]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,

    #[command(flatten)]
    target: TargetFlag,

    #[command(flatten)]
    cut_off: CutOffFlags,

    /// The table or view that the query reads, quoted as one name
    #[arg(long, value_name = "NAME", default_value = TABLE, help_heading = "SQL")]
    table: String,

    /// The table's schema, or attached database in SQLite [default: the search path]
    #[arg(long, value_name = "NAME", help_heading = "SQL")]
    schema: Option<String>,

    /// The database that will run the query
    #[arg(long, value_name = "NAME", default_value_t, ignore_case = true, help_heading = "SQL")]
    #[arg(value_parser = one_of::<Dialect>(Dialect::ALL.iter().map(|dialect| dialect.name())))]
    dialect: Dialect,

    /// Add a column p(CLASS) for each class
    #[arg(long, help_heading = "SQL")]
    proba: bool,

    /// Write each tree as a short, fast CASE
    ///
    /// The query stops at a value that it would misread, such as a category in another spelling.
    #[arg(long, help_heading = "SQL")]
    plain: bool,
}

const TABLE: &str = "data";

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Format {
    Dt,
    Json,
    Onnx,
    Sql,
}

impl Export {
    pub(crate) fn run(self) -> Result<()> {
        let output = Output::new(self.output.as_deref(), &[&self.model])?;
        let format = output.format(self.format)?;
        let format = format.ok_or_else(|| {
            usage!("name the format with --format, or by the extension of --output")
        })?;
        if format != Format::Sql {
            let flags = [
                ("--table", self.table != TABLE),
                ("--schema", self.schema.is_some()),
                ("--dialect", self.dialect != Dialect::default()),
                ("--proba", self.proba),
                ("--plain", self.plain),
            ];
            refuse_any(&flags, "is only for SQL")?;
        }
        if matches!(format, Format::Dt | Format::Onnx) && output.is_terminal() {
            return Err(usage!("this format is not text; name a file with --output"));
        }
        let joint = self.cut_off.apply(self.target.read(&self.model)?)?;
        if self.proba {
            report::model::note_class_weights(&joint.models()[0]);
        }
        let bytes = match format {
            Format::Dt => joint_to_bytes(&joint, ModelFormat::Binary)?,
            Format::Json => joint_to_bytes(&joint, ModelFormat::Json)?,
            Format::Onnx => dt_export::to_onnx(one_target(&joint, "ONNX")?)?,
            Format::Sql => {
                let model = one_target(&joint, "SQL")?;
                if self.table == TABLE {
                    console::note(format!(
                        "the query reads the table {TABLE:?}; --table names another"
                    ));
                }
                let mut options = SqlOptions::new().table(self.table).dialect(self.dialect);
                if let Some(schema) = self.schema {
                    options = options.schema(schema);
                }
                let options = options.probabilities(self.proba).plain(self.plain);
                dt_export::to_sql(model, &options)?.into_bytes()
            }
        };
        if !output.is_terminal() {
            return output.write(bytes);
        }
        // JSON has escapes for control characters, but a query must hold them as they are.
        let text = String::from_utf8_lossy(&bytes);
        let escaped = report::escape_json(&text);
        if format == Format::Sql && escaped != text {
            return Err(usage!("the query holds control characters; name a file with --output"));
        }
        output.write(escaped)
    }
}
