use dt_export::{Dialect, Error, SqlOptions, to_sql};

use crate::models::{chain, numeric};

#[test]
fn a_dialect_parses_from_its_name_or_its_products() {
    for &dialect in Dialect::ALL {
        assert_eq!(dialect.to_string().parse(), Ok(dialect));
    }
    assert_eq!("PostgreSQL".parse(), Ok(Dialect::Postgres));
    assert_eq!("mysql".parse::<Dialect>(), Err(Error::UnknownDialect { name: "mysql".into() }));
}

#[test]
fn sqlite_gets_qualified_columns_and_seventeen_digits() {
    let query = to_sql(&chain(numeric(&["a\"b"]), 1, false), &SqlOptions::new()).unwrap();
    assert!(query.contains(r#"WHEN x."a""b" <= 1.0000000000000001e-1 OR x."a""b" IS NULL"#));
    assert!(query.contains(r#"FROM "data""#));
}
