//! Applies annulments to ratings.

use crate::{
    model::{Error, Result},
    store::{
        Conn,
        records::{
            annulments::{self, Annulment, Reversal},
            standings,
        },
    },
};

/// Takes back what these annulments' matches added to their players' ratings, in order. `verify`
/// and `rebuild` replay history through this same function.
pub fn reverse(tx: &mut Conn, annulments: &[Annulment]) -> Result<()> {
    let ids: Vec<_> = annulments.iter().map(|one| one.match_id).collect();
    let gains = annulments::gains(tx, &ids)?;
    let players: Vec<_> = gains.iter().map(|gain| gain.account).collect();
    let mut standings = standings::lock(tx, &players)?;
    let mut reversals = Vec::new();
    for &annulment in annulments {
        for gain in gains
            .iter()
            .filter(|gain| gain.match_id == annulment.match_id)
        {
            let standing = standings
                .get_mut(&gain.account)
                .ok_or_else(|| Error::internal("a player has no standing"))?;
            reversals.push(Reversal {
                annulment,
                account: gain.account,
                step: standing.rating.take_back(gain.points),
            });
        }
    }
    standings::write(tx, &standings, &[])?;
    annulments::write_reversals(tx, &reversals)
}
