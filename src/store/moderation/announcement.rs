//! The one text that every client is asked to show.

use crate::{
    model::{Banner, Result},
    rules::Time,
    store::{Conn, sql::sql, types::row},
};

row! {
    struct BannerRow {
        text: String,
        until: Option<Time>,
    }
}

pub fn get(conn: &mut Conn, now: Time) -> Result<Option<Banner>> {
    let row = sql("SELECT text, until FROM announcement WHERE (until <= $1) IS NOT TRUE")
        .bind(now)
        .optional(conn)?;
    Ok(row.map(|BannerRow { text, until }| Banner { text, until }))
}

pub fn put(tx: &mut Conn, banner: Banner) -> Result<()> {
    sql("INSERT INTO announcement (text, until) VALUES ($1, $2)
         ON CONFLICT (only_row) DO UPDATE SET text = $1, until = $2")
    .bind(banner.text)
    .bind(banner.until)
    .run(tx)?;
    Ok(())
}

pub fn delete(tx: &mut Conn) -> Result<()> {
    sql("DELETE FROM announcement").run(tx)?;
    Ok(())
}
