use std::fs::{self, File};

use plyscope_core::{Error, Monitor};
use serde_json::json;

use super::*;

#[test]
fn a_failed_write_leaves_the_old_file_and_no_draft() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table.csv");
    write(&path, "old").unwrap();
    let failed = write_with(&path, |file| {
        file.write_all(b"new")?;
        Err(std::io::ErrorKind::Interrupted.into())
    });
    assert!(failed.is_err());
    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn a_write_goes_through_links_and_keeps_the_mode() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let [link, real, looped] = ["link", "real", "loop"].map(|name| folder.path().join(name));
    symlink("real", &link).unwrap();
    write(&link, "first").unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    write(&link, "second").unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::read(&real).unwrap(), b"second");
    assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o640);
    symlink("loop", &looped).unwrap();
    assert!(check_file(&looped).unwrap_err().to_string().contains("loop"));
}

#[test]
fn only_drafts_without_a_living_writer_are_cleared() {
    let folder = tempfile::tempdir().unwrap();
    let paths = [".draft-dead01", ".draft-live01", ".draft-of-my-paper"]
        .map(|name| folder.path().join(name));
    paths.iter().for_each(|path| fs::write(path, "half").unwrap());
    let writer = File::open(&paths[1]).unwrap();
    writer.lock().unwrap();
    check_folder(folder.path()).unwrap();
    assert_eq!(paths.map(|path| path.exists()), [false, true, true]);
}

#[test]
fn an_output_replaces_only_what_its_own_run_wrote() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("results.csv");
    let claim = |owner| Output::claim(&path, owner).map_err(|error| error.to_string());
    let run = |name: &str| Owner::Run(name.into());
    let (first, rival) = (claim(run("a")).unwrap(), claim(run("b")).unwrap());
    first.write("1").unwrap();
    assert!(rival.write("2").unwrap_err().to_string().contains("another run"));
    claim(run("a")).unwrap().write("3").unwrap();
    fs::write(&path, "my notes").unwrap();
    assert!(claim(Owner::Unnoted("a".into())).unwrap_err().contains("has changed"));
    fs::remove_dir_all(folder.path().join(".plyscope")).unwrap();
    assert!(claim(run("a")).unwrap_err().contains("not known"));
    assert_eq!(fs::read(&path).unwrap(), b"my notes");
    claim(Owner::Anybody).unwrap().write("4").unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"4");
}

#[test]
fn a_store_passes_over_damage_and_refuses_another_key() {
    let (folder, monitor) = (tempfile::tempdir().unwrap(), Monitor::default());
    let path = folder.path().join("work");
    assert_eq!(claim_document(&path, "head", &json!(1)).unwrap(), Some(json!(1)));
    assert_eq!(claim_document(&path, "head", &json!(2)).unwrap(), Some(json!(1)));
    let open = |key| Store::new(path.clone(), "number", key);
    [1001, 1002, 1003].iter().for_each(|number| open("k").append(json!(number)).unwrap());
    let text = fs::read_to_string(&path).unwrap().replace(":1001}", ":1007}");
    fs::write(&path, &text[..text.len() - 5]).unwrap();
    open("k").append(json!(1004)).unwrap();
    assert_eq!(open("k").read::<u32>(&monitor).unwrap(), [1002, 1004]);
    assert!(open("other").read::<u32>(&monitor).unwrap_err().to_string().contains("another job"));
    fs::write(&path, text.replace("\"version\":3", "\"version\":4")).unwrap();
    assert!(open("k").read::<u32>(&monitor).unwrap_err().to_string().contains("version 4"));
}

#[test]
fn text_is_read_as_saved_or_refused_by_line() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("text");
    for saved in [&b"\xef\xbb\xbfa\r\nb"[..], b"a\rb", b"\xff\xfea\0\n\0b\0"] {
        write(&path, saved).unwrap();
        assert_eq!(read_text(&path, 100).unwrap(), "a\nb");
    }
    write(&path, b"a\nK\xf6ln").unwrap();
    assert!(read_text(&path, 100).unwrap_err().to_string().contains("line 2"));
    assert!(matches!(read_text(&path, 3), Err(Error::Limit(_))));
}
