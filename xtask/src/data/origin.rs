//! Where pinned files are taken from.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::manifest::PinnedFile;

const GITHUB: &str = "https://raw.githubusercontent.com";
/// Many times the largest pinned file.
const MAX_BYTES: u64 = 256 << 20;
const TIMEOUT: Duration = Duration::from_secs(600);

pub enum Origin {
    Folder(PathBuf),
    Server { agent: ureq::Agent, address: String },
}

impl Origin {
    #[allow(
        deprecated,
        reason = "the newer provider is a far larger C build, and the pinned hashes vouch for the files"
    )]
    pub fn github() -> Self {
        // This fails only if a provider is installed already.
        rustls::crypto::ring::default_provider().install_default().ok();
        let agent = ureq::Agent::config_builder().timeout_global(Some(TIMEOUT)).build().into();
        Self::Server { agent, address: GITHUB.to_owned() }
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
