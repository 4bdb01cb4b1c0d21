/// The value of a flag that takes a list. It reads as a line of CSV, so an item that holds a
/// comma can be quoted.
#[derive(Clone, Debug)]
pub(crate) struct List(pub(super) Vec<String>);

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

/// The items of a flag that may be given several times.
pub(crate) fn items(lists: &[List]) -> impl Iterator<Item = &str> {
    lists.iter().flat_map(|list| &list.0).map(String::as_str)
}
