use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::thread::JoinHandle;
use std::time::Duration;

use fs_data::{Dataset, ReadOptions};
use tempfile::TempDir;

use super::*;

const UPSTREAM: &str = "name;age;sex;sick\nann;54,5;f;1\nbob;;m;0\ncyd;47;f;1\n";

fn read(path: PathBuf) -> Dataset {
    fs_data::read(path, &ReadOptions { literal: true, ..ReadOptions::default() }).unwrap().data
}

/// A data folder whose manifest pins [`UPSTREAM`].
fn data_folder() -> TempDir {
    let manifest = format!(
        r#"[[set]]
        id = "tiny"
        citation = ""
        shape = {{ samples = 3, features = 2, classes = 2, gaps = 1 }}
        upstream.label = "sick"
        upstream.rename = {{ 0 = "well", 1 = "ill" }}
        upstream.files = [{{ repository = "lab/data", commit = "abc", path = "raw/my set.csv", sha256 = "{}" }}]"#,
        fs_data::checksum(UPSTREAM.as_bytes())
    );
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join("manifest.toml"), manifest).unwrap();
    folder
}

/// Answers one request, and gives its first line.
fn answer(mut stream: impl Read + Write, status: &str, body: &str) -> Option<String> {
    let lines = BufReader::new(&mut stream).lines().map_while(Result::ok);
    let request = Vec::from_iter(lines.take_while(|line| !line.is_empty()));
    write!(stream, "HTTP/1.1 {status}\r\nContent-Length: {}\r\n\r\n{body}", body.len()).ok()?;
    request.into_iter().next()
}

/// A loopback server that answers once.
fn serve(status: &'static str, body: &'static str) -> (Origin, JoinHandle<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    let server = std::thread::spawn(move || answer(listener.accept().unwrap().0, status, body).unwrap());
    (Origin::server(&address, None, Duration::from_secs(60)), server)
}

/// On Linux, `SSL_CERT_FILE` names the system's certificates. It is set for a second run of this test.
#[cfg(target_os = "linux")]
#[test]
#[allow(deprecated, reason = "the server has the provider that the client has")]
fn a_certificate_is_trusted_if_the_system_trusts_it() {
    use rustls::pki_types::pem::PemObject;
    use std::process::Command;

    let fetches = |address: &str| {
        fetch(data_folder().path(), &[], &Origin::server(address, None, Duration::from_secs(60))).is_ok()
    };
    if let Ok(address) = std::env::var("TRUSTED_SERVER") {
        return assert!(fetches(&address));
    }
    let scratch = TempDir::new().unwrap();
    let (key, certificate) = (scratch.path().join("key.pem"), scratch.path().join("certificate.pem"));
    let request = "req -x509 -newkey ed25519 -nodes -keyout key.pem -out certificate.pem -subj /CN=lab \
                   -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
    if Command::new("openssl").args(request.split(' ')).current_dir(&scratch).output().is_err() {
        return writeln!(std::io::stderr(), "SKIPPED: needs openssl").unwrap();
    }
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("https://{}", listener.local_addr().unwrap());
    let (chain, key) =
        (vec![PemObject::from_pem_file(&certificate).unwrap()], PemObject::from_pem_file(key).unwrap());
    let config = rustls::ServerConfig::builder_with_provider(rustls::crypto::ring::default_provider().into());
    let config = config.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
    let config = config.with_single_cert(chain, key).unwrap();
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let connection = rustls::ServerConnection::new(config.clone().into()).unwrap();
            answer(rustls::StreamOwned::new(connection, stream), "200 OK", UPSTREAM);
        }
    });
    assert!(!fetches(&address));
    let mut again = Command::new(std::env::current_exe().unwrap());
    again.arg("if_the_system_trusts_it").env("SSL_CERT_FILE", certificate).env("TRUSTED_SERVER", address);
    let printed = String::from_utf8(again.output().unwrap().stdout).unwrap();
    assert!(printed.contains("ok. 1 passed"), "{printed}");
}

#[test]
fn a_download_is_converted_and_not_repeated() {
    let (folder, (origin, server)) = (data_folder(), serve("200 OK", UPSTREAM));
    fetch(folder.path(), &[], &origin).unwrap();
    assert_eq!(server.join().unwrap(), "GET /lab/data/abc/raw/my%20set.csv HTTP/1.1");
    let stored = std::fs::read(folder.path().join("cache/tiny.csv.gz")).unwrap();
    let text = std::io::read_to_string(flate2::read::GzDecoder::new(&stored[..])).unwrap();
    assert_eq!(text, "age,sex,class\n54.5,f,ill\n,m,well\n47,f,ill\n");
    fetch(folder.path(), &[], &Origin::Folder(folder.path().join("nowhere"))).unwrap();
}

#[test]
fn an_edited_or_absent_download_leaves_nothing_behind() {
    for (status, body) in
        [("200 OK", "name;age;sex;sick\nann;55;f;1\nbob;;m;0\ncyd;47;f;1\n"), ("404 Not Found", "")]
    {
        let (folder, (origin, server)) = (data_folder(), serve(status, body));
        let error = fetch(folder.path(), &[], &origin).unwrap_err();
        server.join().unwrap();
        assert!(error.to_string().contains("could not fetch tiny"), "{error}");
        assert!(!folder.path().join("cache").exists());
    }
}

#[test]
fn only_the_sets_that_a_study_lacks_are_fetched() {
    let (folder, (origin, server)) = (data_folder(), serve("200 OK", UPSTREAM));
    fetch_absent(folder.path(), &["elsewhere/other.csv.gz".into()], &origin).unwrap();
    assert!(!folder.path().join("cache").exists());
    fetch_absent(folder.path(), &["../data/cache/tiny.csv.gz".into()], &origin).unwrap();
    server.join().unwrap();
    assert!(folder.path().join("cache/tiny.csv.gz").exists());
}

#[test]
fn a_silent_server_is_asked_once_and_the_run_goes_on() {
    let folder = data_folder();
    let manifest = std::fs::read_to_string(folder.path().join("manifest.toml")).unwrap();
    let twice = format!("{manifest}\n{}", manifest.replace("tiny", "second"));
    std::fs::write(folder.path().join("manifest.toml"), twice).unwrap();
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let origin =
        Origin::server(&format!("http://{}", silent.local_addr().unwrap()), None, Duration::from_millis(300));

    fetch_absent(folder.path(), &["tiny.csv.gz".into(), "second.csv.gz".into()], &origin).unwrap();
    silent.set_nonblocking(true).unwrap();
    assert!(silent.incoming().map_while(Result::ok).count() <= 1);
    assert!(!folder.path().join("cache").exists());
}

#[test]
fn every_bundled_set_is_as_the_manifest_says() {
    let folder = &folder();
    let bundled: Vec<Set> =
        Manifest::read(folder).unwrap().sets.into_iter().filter(|set| set.upstream.is_none()).collect();
    for set in &bundled {
        assert!(set.sha256.is_some(), "{} has no checksum", set.id);
        check(set, folder).unwrap_or_else(|error| panic!("{}: {error}", set.id));
    }
    let files = folder
        .read_dir()
        .unwrap()
        .filter(|entry| entry.as_ref().unwrap().path().extension() == Some("gz".as_ref()));
    assert_eq!(files.count(), bundled.len());
}

#[test]
fn the_upstream_files_convert_to_an_independent_conversion() {
    let reference = super::folder().join("../../shared/data");
    if !reference.exists() {
        return eprintln!("skipped: the upstream files are not beside the checkout");
    }
    let folder = TempDir::new().unwrap();
    std::fs::copy(super::folder().join("manifest.toml"), folder.path().join("manifest.toml")).unwrap();
    fetch(folder.path(), &[], &Origin::Folder(reference.join("upstream"))).unwrap();
    for set in Manifest::read(folder.path()).unwrap().sets.iter().filter(|set| set.upstream.is_some()) {
        let (ours, theirs) =
            (read(set.path(folder.path())), read(reference.join(format!("converted/{}.csv.gz", set.id))));
        assert_eq!((ours.classes(), ours.labels()), (theirs.classes(), theirs.labels()), "{}", set.id);
        assert!(ours.table().features() == theirs.table().features(), "{}", set.id);
        // The reference keeps twelve digits.
        let agree = |(a, b): (&f64, &f64)| (a - b).abs() <= 1e-11 * a.abs() || a.is_nan() && b.is_nan();
        assert!(ours.table().values().t().iter().zip(theirs.table().values().t()).all(agree), "{}", set.id);
    }
}
