//! The bytes of a header, in each format version.

use serde::{Deserialize, Serialize};

use super::{Header, PlayerEntry};
use crate::format::bytes::{ByteReader, encode};
use crate::format::error::{DecodeError, Decoded};
use crate::format::origin::Origin;
use crate::format::restarts::Restarts;

/// Format 2 adds this after the members of format 1.
#[derive(Serialize, Deserialize)]
struct Format2Members {
    origin: Origin,
    /// There is one for each robot.
    players: Vec<Option<PlayerEntry>>,
    restarts: Restarts,
}

impl Header {
    /// Encodes it in the present format.
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let added = Format2Members {
            origin: self.origin.clone(),
            players: self.robots.iter().map(|robot| robot.player.clone()).collect(),
            restarts: self.restarts,
        };
        let mut bytes = Vec::new();
        encode(self, &mut bytes);
        encode(&added, &mut bytes);
        bytes
    }

    /// Decodes a header of this format version.
    pub(crate) fn from_bytes(bytes: &[u8], format_version: u16) -> Decoded<Header> {
        let mut reader = ByteReader::new(bytes);
        let mut header: Header = reader.structure()?;
        if format_version == 1 {
            reader.expect_end()?;
            return Ok(header);
        }
        let added: Format2Members = reader.structure()?;
        reader.expect_end()?;

        let players = added.players.len();
        let robots = header.robots.len();
        if players != robots {
            return Err(DecodeError::PlayerCount { players, robots }.into());
        }
        header.origin = added.origin;
        header.restarts = added.restarts;
        for (robot, player) in header.robots.iter_mut().zip(added.players) {
            robot.player = player;
        }
        Ok(header)
    }
}
