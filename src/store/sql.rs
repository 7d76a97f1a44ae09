//! SQL that the query builder cannot say, kept prepared. Diesel's own `sql_query` is planned anew at each call.

use std::marker::PhantomData;

use diesel::{
    deserialize::FromSqlRow,
    expression::QueryMetadata,
    pg::Pg,
    prelude::*,
    query_builder::{AstPass, Query, QueryFragment, QueryId},
    serialize::ToSql,
    sql_types::{self as types, HasSqlType},
};

use super::Conn;
use crate::{model::Result, rules::Time};

/// A Rust type with the one SQL type that it is bound and read as.
pub trait Typed {
    type Sql: 'static;
}

macro_rules! typed {
    ($($rust:ty => $sql:ident),*) => { $(impl Typed for $rust { type Sql = types::$sql; })* };
}

typed!(
    bool => Bool, i16 => SmallInt, i32 => Integer, i64 => BigInt, f64 => Double, String => Text, &str => Text,
    Vec<u8> => Bytea, uuid::Uuid => Uuid, Time => Timestamptz, serde_json::Value => Jsonb
);

impl<T: Typed> Typed for Option<T> {
    type Sql = types::Nullable<T::Sql>;
}

impl<T: Typed> Typed for Vec<T> {
    type Sql = types::Array<T::Sql>;
}

macro_rules! typed_rows {
    ($last:ident) => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: Typed, $($rest: Typed),*> Typed for ($first, $($rest),*) {
            type Sql = ($first::Sql, $($rest::Sql),*);
        }
        typed_rows!($($rest)*);
    };
}

typed_rows!(A B C D E F G H I J K L);

struct Bound<T>(T);

impl<T: Typed + ToSql<T::Sql, Pg>> QueryFragment<Pg> for Bound<T>
where
    Pg: HasSqlType<T::Sql>,
{
    fn walk_ast<'b>(&'b self, mut out: AstPass<'_, 'b, Pg>) -> QueryResult<()> {
        out.push_bind_param::<T::Sql, T>(&self.0)
    }
}

/// A statement with `$1`, `$2`, … for the values bound to it. Its text is static, so no input can become SQL.
pub struct Sql<'a, Row = ()> {
    text: &'static str,
    values: Vec<Box<dyn QueryFragment<Pg> + 'a>>,
    row: PhantomData<Row>,
}

pub fn sql<'a>(text: &'static str) -> Sql<'a> {
    Sql {
        text,
        values: Vec::new(),
        row: PhantomData,
    }
}

impl<'a> Sql<'a> {
    pub fn bind<T: Typed + ToSql<T::Sql, Pg> + 'a>(mut self, value: T) -> Self
    where
        Pg: HasSqlType<T::Sql>,
    {
        self.values.push(Box::new(Bound(value)));
        self
    }

    /// Binds one field of every row as an array, for `unnest`.
    pub fn column<'r, R, T: 'a>(self, rows: &'r [R], field: impl Fn(&'r R) -> T) -> Self
    where
        Vec<T>: Typed + ToSql<<Vec<T> as Typed>::Sql, Pg>,
        Pg: HasSqlType<<Vec<T> as Typed>::Sql>,
    {
        self.bind(rows.iter().map(field).collect::<Vec<_>>())
    }

    /// Returns the number of rows affected.
    pub fn run(self, conn: &mut Conn) -> Result<usize> {
        Ok(conn.pg.execute_returning_count(&self)?)
    }

    pub fn rows<Row>(self, conn: &mut Conn) -> Result<Vec<Row>>
    where
        Row: Typed + FromSqlRow<Row::Sql, Pg> + 'static,
        Row::Sql: types::SqlType + diesel::expression::TypedExpressionType,
        Pg: QueryMetadata<Row::Sql>,
    {
        let query = Sql::<Row::Sql> {
            text: self.text,
            values: self.values,
            row: PhantomData,
        };
        let rows =
            diesel::connection::LoadConnection::<diesel::connection::DefaultLoadingMode>::load(
                &mut conn.pg,
                query,
            )?;
        let read =
            |row| Row::build_from_row(&row).map_err(diesel::result::Error::DeserializationError);
        Ok(rows.map(|row| read(row?)).collect::<QueryResult<_>>()?)
    }

    pub fn row<Row>(self, conn: &mut Conn) -> Result<Row>
    where
        Row: Typed + FromSqlRow<Row::Sql, Pg> + 'static,
        Row::Sql: types::SqlType + diesel::expression::TypedExpressionType,
        Pg: QueryMetadata<Row::Sql>,
    {
        Ok(self
            .rows(conn)?
            .pop()
            .ok_or(diesel::result::Error::NotFound)?)
    }
}

impl<Row> QueryFragment<Pg> for Sql<'_, Row> {
    fn walk_ast<'b>(&'b self, mut out: AstPass<'_, 'b, Pg>) -> QueryResult<()> {
        out.push_sql(self.text);
        // Diesel writes a placeholder for each value, and the text has its own. So these go into a comment.
        out.push_sql(" -- ");
        self.values
            .iter()
            .try_for_each(|value| value.walk_ast(out.reborrow()))
    }
}

impl<Row> QueryId for Sql<'_, Row> {
    type QueryId = ();
    /// The statement is then cached under its text.
    const HAS_STATIC_QUERY_ID: bool = false;
}

impl<Row> Query for Sql<'_, Row> {
    type SqlType = Row;
}
