use std::fmt;

/// Several words as one text. It is a line of CSV, so a word that holds a comma is quoted.
#[derive(Clone, Debug, PartialEq)]
pub struct List(pub Vec<String>);

impl std::str::FromStr for List {
    type Err = csv::Error;

    fn from_str(text: &str) -> csv::Result<Self> {
        let mut reader = csv::ReaderBuilder::new();
        let reader = reader.has_headers(false).flexible(true).trim(csv::Trim::All);
        let mut items = Vec::new();
        for record in reader.from_reader(text.as_bytes()).records() {
            items.extend(record?.iter().filter(|item| !item.is_empty()).map(String::from));
        }
        Ok(Self(items))
    }
}

impl fmt::Display for List {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut line = csv::Writer::from_writer(Vec::new());
        line.write_record(&self.0).or(Err(fmt::Error))?;
        f.write_str(String::from_utf8_lossy(&line.into_inner().or(Err(fmt::Error))?).trim_end())
    }
}
