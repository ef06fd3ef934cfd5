//! A file's bytes, which many workspaces and steps of history share.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use sha2::{Digest, Sha256};
use twinform_core::api::files::{FileRole, role_of_file};
use twinform_core::api::{decode, path};

#[derive(Debug, Clone)]
pub struct Content(Rc<Inner>);

#[derive(Debug, Default)]
struct Inner {
    bytes: Vec<u8>,
    text: OnceCell<Option<Rc<str>>>,
    checksum: OnceCell<String>,
    /// The role under the file name that was last asked about.
    role: RefCell<Option<(String, Option<FileRole>)>>,
}

impl Content {
    pub fn new(bytes: impl Into<Vec<u8>>) -> Self {
        Self(Rc::new(Inner { bytes: bytes.into(), ..Inner::default() }))
    }

    pub fn with_checksum(bytes: Vec<u8>, checksum: String) -> Self {
        Self(Rc::new(Inner { bytes, checksum: checksum.into(), ..Inner::default() }))
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0.bytes
    }

    /// `None` if the bytes are not text.
    pub fn text(&self) -> Option<&Rc<str>> {
        self.0.text.get_or_init(|| decode(self.bytes()).map(Rc::from)).as_ref()
    }

    /// The result is cached, because finding it scans the whole file on the page's thread.
    pub fn role(&self, file: &str) -> Option<FileRole> {
        let (name, mut cached) = (path::file_name(file), self.0.role.borrow_mut());
        cached.take_if(|(cached_name, _)| cached_name != name);
        cached.get_or_insert_with(|| (name.to_owned(), role_of_file(name, self.bytes()))).1
    }

    pub fn checksum(&self) -> &str {
        self.0.checksum.get_or_init(|| URL_SAFE_NO_PAD.encode(Sha256::digest(self.bytes())))
    }
}

impl PartialEq for Content {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0) || self.bytes() == other.bytes()
    }
}

impl Eq for Content {}
