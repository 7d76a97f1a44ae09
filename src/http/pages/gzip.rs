//! Compresses each of the web table's files once, at gzip's best level. The `Compress` middleware
//! works at every request, and so uses the fastest level, which leaves a file a quarter larger.

use std::{io::Write, sync::LazyLock};

use actix_web::{
    HttpMessage, HttpRequest,
    http::header::{AcceptEncoding, Encoding},
    web::Bytes,
};
use flate2::{Compression, write::GzEncoder};
use quick_cache::sync::Cache;

use crate::model::{Error, Result};

/// The key is the file's SHA-256, since a debug build reads files that may change.
static COMPRESSED: LazyLock<Cache<[u8; 32], Bytes>> = LazyLock::new(|| Cache::new(1024));

pub fn is_accepted(request: &HttpRequest) -> bool {
    let supported = [Encoding::gzip(), Encoding::identity()];
    let chosen = request
        .get_header::<AcceptEncoding>()
        .and_then(|accepted| accepted.negotiate(supported.iter()));
    chosen == Some(Encoding::gzip())
}

pub fn compress(sha256: [u8; 32], data: &[u8]) -> Result<Bytes> {
    COMPRESSED
        .get_or_insert_with(&sha256, || {
            let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
            encoder.write_all(data)?;
            encoder.finish().map(Bytes::from)
        })
        .map_err(Error::internal)
}
