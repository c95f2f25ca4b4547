//! The hub's HTTP protocol: look a file up, then download it with resumption and checks.

use std::error::Error;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use reqwest::blocking::{Client, RequestBuilder, Response};
use reqwest::header::{CONTENT_LENGTH, ETAG, RANGE};
use reqwest::redirect::Policy;
use reqwest::{Method, StatusCode};
use sha2::{Digest, Sha256};

use super::{Hub, HubError, create_parent, is_plain_name};
use crate::progress::Bar;

/// How often a broken transfer is resumed before giving up.
const RESUMPTIONS: usize = 3;
const MOST_REDIRECTS: usize = 5;

/// What the hub says about one file.
pub(super) struct Listing {
    file: String,
    pub revision: String,
    pub size: Option<u64>,
    sha256: Option<String>,
}

impl Listing {
    /// How many bytes earlier attempts have left in `folder`.
    pub fn received(&self, folder: &Path) -> u64 {
        fs::metadata(self.partial(folder)).map_or(0, |file| file.len())
    }

    fn partial(&self, folder: &Path) -> PathBuf {
        folder.join(format!("{}.partial", self.file))
    }

    fn matches(&self, path: &Path) -> io::Result<bool> {
        let mut file = File::open(path)?;
        let length = file.metadata()?.len();
        if self.size.is_some_and(|size| size != length) {
            return Ok(false);
        }
        let Some(expected) = &self.sha256 else {
            return Ok(true);
        };
        let mut hasher = Sha256::new();
        io::copy(&mut file, &mut hasher)?;
        Ok(format!("{:x}", hasher.finalize()).eq_ignore_ascii_case(expected))
    }
}

/// One repository on the hub.
pub(super) struct Remote<'a> {
    hub: &'a Hub,
    repo: &'a str,
    /// Stops at the redirect to the file store, whose headers carry the size and the hash.
    hub_only: Client,
    anywhere: Client,
}

impl<'a> Remote<'a> {
    pub fn new(hub: &'a Hub, repo: &'a str) -> Result<Self, HubError> {
        let client = |redirects| {
            Client::builder()
                .user_agent(concat!("biseo/", env!("CARGO_PKG_VERSION")))
                .connect_timeout(Duration::from_secs(15))
                .timeout(hub.stall_timeout)
                .redirect(redirects)
                .build()
                .map_err(|error| network(repo, &error))
        };
        let same_origin = Policy::custom(|attempt| match attempt.previous() {
            hops @ [first, ..]
                if hops.len() <= MOST_REDIRECTS && first.origin() == attempt.url().origin() =>
            {
                attempt.follow()
            }
            _ => attempt.stop(),
        });
        Ok(Self {
            hub,
            repo,
            hub_only: client(same_origin)?,
            anywhere: client(Policy::limited(MOST_REDIRECTS))?,
        })
    }

    pub fn look_up(&self, revision: &str, file: &str) -> Result<Listing, HubError> {
        let request = self.request(&self.hub_only, Method::HEAD, revision, file);
        let response = self.send(request, file)?;
        let header = |name: &str| response.headers().get(name)?.to_str().ok();
        // A redirect's own length and tag say nothing about the file.
        let own_header = |name| header(name).filter(|_| response.status().is_success());
        let is_sha256 = |tag: &&str| tag.len() == 64 && tag.bytes().all(|b| b.is_ascii_hexdigit());
        Ok(Listing {
            file: file.into(),
            revision: header("x-repo-commit")
                .filter(|commit| revision == "main" && is_plain_name(commit))
                .unwrap_or(revision)
                .into(),
            size: header("x-linked-size")
                .or(own_header(CONTENT_LENGTH.as_str()))
                .and_then(|size| size.parse().ok()),
            sha256: header("x-linked-etag")
                .or(own_header(ETAG.as_str()))
                .map(|tag| tag.trim_start_matches("W/").trim_matches('"'))
                .filter(is_sha256)
                .map(str::to_owned),
        })
    }

    pub fn download(&self, listing: &Listing, folder: &Path, bar: &Bar) -> Result<(), HubError> {
        let partial = listing.partial(folder);
        let mut outcome = self.resume(listing, folder, bar);
        for _ in 0..RESUMPTIONS {
            if matches!(outcome, Err(HubError::Network { .. })) {
                outcome = self.resume(listing, folder, bar);
            }
        }
        outcome?;
        if !listing.matches(&partial).map_err(HubError::disk(&partial))? {
            fs::remove_file(&partial).map_err(HubError::disk(&partial))?;
            return Err(HubError::Damaged { model: self.repo.into(), file: listing.file.clone() });
        }
        fs::rename(&partial, folder.join(&listing.file)).map_err(HubError::disk(&partial))
    }

    /// Appends what the partial file lacks.
    fn resume(&self, listing: &Listing, folder: &Path, bar: &Bar) -> Result<(), HubError> {
        let path = listing.partial(folder);
        let mut file = create_parent(&path)
            .and_then(|()| File::options().create(true).append(true).open(&path))
            .map_err(HubError::disk(&path))?;
        let received = listing.received(folder);
        if listing.size.is_none_or(|size| received < size) {
            let mut request =
                self.request(&self.anywhere, Method::GET, &listing.revision, &listing.file);
            if received > 0 && listing.size.is_some() {
                request = request.header(RANGE, format!("bytes={received}-"));
            }
            let response = self.send(request, &listing.file)?;
            if response.status() != StatusCode::PARTIAL_CONTENT {
                File::create(&path).map_err(HubError::disk(&path))?;
            }
            // One byte too many is enough to fail the check, so an endless body cannot fill the disk.
            let mut body = response.take(listing.size.unwrap_or(u64::MAX).saturating_add(1));
            let mut buffer = vec![0; 1 << 18];
            loop {
                let count = body.read(&mut buffer).map_err(|error| network(self.repo, &error))?;
                if count == 0 {
                    break;
                }
                file.write_all(&buffer[..count]).map_err(HubError::disk(&path))?;
                bar.advance(count as u64);
            }
        }
        file.sync_all().map_err(HubError::disk(&path))
    }

    fn request(
        &self,
        client: &Client,
        method: Method,
        revision: &str,
        file: &str,
    ) -> RequestBuilder {
        let url = format!("{}/{}/resolve/{revision}/{file}", self.hub.endpoint, self.repo);
        let request = client.request(method, url);
        match &self.hub.token {
            Some(token) => request.bearer_auth(token),
            None => request,
        }
    }

    fn send(&self, request: RequestBuilder, file: &str) -> Result<Response, HubError> {
        let response = request.send().map_err(|error| network(self.repo, &error.without_url()))?;
        let model = self.repo.to_owned();
        match response.status().as_u16() {
            200..=399 => Ok(response),
            status @ (401 | 403 | 451) => Err(HubError::Refused { model, status }),
            404 => Err(HubError::Missing { model, file: file.into() }),
            status => Err(HubError::Network { model, cause: format!("HTTP {status}") }),
        }
    }
}

/// Names the innermost cause, which is the useful one and holds no URL.
fn network(repo: &str, error: &dyn Error) -> HubError {
    match error.source() {
        Some(source) => network(repo, source),
        None => HubError::Network { model: repo.into(), cause: error.to_string() },
    }
}
