//! Where pinned files are taken from.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use ureq::tls::{RootCerts, TlsConfig};

use super::manifest::PinnedFile;

const GITHUB: &str = "https://raw.githubusercontent.com";
/// Many times the largest pinned file.
const MAX_BYTES: u64 = 256 << 20;
const TIMEOUT: Duration = Duration::from_secs(600);
/// How long each step before the download itself may take. With no connection, this is all that is lost.
const PATIENCE: Duration = Duration::from_secs(5);

pub enum Origin {
    Folder(PathBuf),
    Server { agent: ureq::Agent, address: String },
}

impl std::fmt::Display for Origin {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Folder(folder) => folder.display().fmt(f),
            Self::Server { address, .. } => f.write_str(address),
        }
    }
}

impl Origin {
    pub fn github() -> Self {
        Self::server(GITHUB, ureq::Proxy::try_from_env(), PATIENCE)
    }

    /// It trusts the system's certificates, which include those of an institution's proxy.
    #[allow(
        deprecated,
        reason = "the newer provider is a far larger C build, and the pinned hashes vouch for the files"
    )]
    pub fn server(address: &str, proxy: Option<ureq::Proxy>, patience: Duration) -> Self {
        // This fails only if a provider is installed already.
        rustls::crypto::ring::default_provider().install_default().ok();
        let config = ureq::Agent::config_builder()
            .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
            .proxy(proxy)
            .timeout_resolve(Some(patience))
            .timeout_connect(Some(patience))
            .timeout_recv_response(Some(2 * patience))
            .timeout_global(Some(TIMEOUT));
        Self::Server { agent: config.build().into(), address: address.to_owned() }
    }

    /// Whether an error of [`get`](Self::get) means that the server cannot be reached, so that no other file can be had.
    pub fn is_out_of_reach(error: &anyhow::Error) -> bool {
        error.downcast_ref::<ureq::Error>().is_some_and(|error| !matches!(error, ureq::Error::StatusCode(_)))
    }

    /// The contents of a file, if they are the pinned ones.
    pub fn get(&self, file: &PinnedFile) -> Result<Vec<u8>> {
        let (place, contents) = match self {
            Self::Folder(folder) => {
                let path = folder.join(file.path.rsplit('/').next().unwrap_or(&file.path));
                (path.display().to_string(), std::fs::read(&path).map_err(anyhow::Error::from))
            }
            Self::Server { agent, address } => {
                let url = format!(
                    "{address}/{}/{}/{}",
                    file.repository,
                    file.commit,
                    file.path.replace(' ', "%20")
                );
                let response = agent.get(&url).call();
                let contents = response.and_then(|mut response| {
                    response.body_mut().with_config().limit(MAX_BYTES).read_to_vec()
                });
                (url, contents.map_err(anyhow::Error::from))
            }
        };
        let contents = contents.with_context(|| format!("cannot get {place}"))?;
        let found = fs_data::checksum(&contents);
        ensure!(found == file.sha256, "{place} has the SHA-256 {found}, not the pinned {}", file.sha256);
        Ok(contents)
    }
}
