//! Properties that the decoder of archives must have for any bytes.

use preference::unstable::store::{
    MatchId,
    archive_format::{pack, seal, unpack},
};
use uuid::Uuid;

/// The input is an archive without its checksum, which would stop nearly every input. Seeds are in
/// hex, and the first byte of a real archive is no hex digit.
pub fn archive(input: &[u8]) -> bool {
    let id = MatchId(Uuid::nil());
    let content = hex::decode(input).unwrap_or_else(|_| input.to_vec());
    match unpack(id, &seal(id, content)) {
        Ok(log) => {
            assert!(unpack(id, &pack(&log)).unwrap().has_same_events(&log));
            true
        }
        Err(error) => {
            assert!(error.cause().contains(&id.to_string()));
            false
        }
    }
}
