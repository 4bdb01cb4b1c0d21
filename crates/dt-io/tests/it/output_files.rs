use std::fs;
use std::io::Write;

use dt_io::internal::OutputFile;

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

#[test]
fn plain_bytes_do_not_get_the_name_of_an_archive() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["out.csv.gz", "model.dt.ZST", "out.zip"] {
        let error = OutputFile::create(folder.path().join(name)).unwrap_err();
        assert!(error.to_string().contains("not compressed"), "{error}");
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

#[cfg(unix)]
fn replace(path: &std::path::Path, text: &str) {
    let mut file = OutputFile::create(path).unwrap();
    file.write_all(text.as_bytes()).unwrap();
    file.commit().unwrap();
}

#[cfg(unix)]
#[test]
fn every_hard_link_sees_the_new_bytes() {
    let folder = tempfile::tempdir().unwrap();
    let (one, other) = (folder.path().join("one"), folder.path().join("other"));
    fs::write(&one, "old").unwrap();
    fs::hard_link(&one, &other).unwrap();
    for text in ["longer than before", "short", "equal", ""] {
        replace(&one, text);
        assert_eq!(fs::read_to_string(&other).unwrap(), text);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }
}

#[cfg(unix)]
#[test]
fn a_replaced_file_keeps_its_owner_and_group() {
    use std::os::unix::fs::{MetadataExt, chown};

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model.dt");
    fs::write(&path, "old").unwrap();
    // Only root can give a file away. For anyone else, the owner to keep is their own.
    let _ = chown(&path, Some(1234), Some(5678));
    let owners = || fs::metadata(&path).map(|file| (file.uid(), file.gid())).unwrap();
    let before = owners();
    replace(&path, "new");
    assert_eq!((owners(), fs::read(&path).unwrap()), (before, b"new".into()));
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_to_a_file_that_is_yet_to_be_but_not_in_a_circle() {
    use std::os::unix::fs::symlink;

    let folder = tempfile::tempdir().unwrap();
    let [link, real, circle] = ["latest", "v2", "circle"].map(|name| folder.path().join(name));
    symlink("v2", &link).unwrap();
    replace(&link, "new");
    assert_eq!(fs::read(real).unwrap(), b"new");
    symlink("circle", &circle).unwrap();
    assert!(OutputFile::create(circle).is_err());
}
