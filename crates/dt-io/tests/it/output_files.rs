use std::fs;
use std::io::Write;

use dt_io::OutputFile;

#[test]
fn the_old_file_stays_whole_until_the_commit() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model.dt");
    fs::write(&path, "old").unwrap();

    let mut file = OutputFile::create(&path).unwrap();
    file.write_all(&[b'x'; 100_000]).unwrap();
    file.flush().unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"old", "as a killed process would leave it");
    drop(file);
    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn an_error_names_the_file_that_was_asked_for() {
    let folder = tempfile::tempdir().unwrap();
    for path in [folder.path().join("absent/model.dt"), folder.path().into()] {
        assert_eq!(OutputFile::create(&path).unwrap_err().path(), Some(&*path));
    }
}

#[cfg(unix)]
#[test]
fn a_replaced_file_keeps_its_permissions_and_links() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let (real, link) = (folder.path().join("v1.dt"), folder.path().join("latest.dt"));
    fs::write(&real, "old").unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&real, &link).unwrap();

    let mut file = OutputFile::create(&link).unwrap();
    file.write_all(b"new").unwrap();
    file.commit().unwrap();
    assert_eq!(fs::read(&real).unwrap(), b"new");
    assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o640);
}
