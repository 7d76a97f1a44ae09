//! Raw SQL as cached prepared statements, for what Diesel's query builder cannot express. Diesel's
//! own `sql_query` would be planned again on every call.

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

use super::{Conn, types::Typed};
use crate::model::Result;

struct Bound<T>(T);

impl<T: Typed + ToSql<T::Sql, Pg>> QueryFragment<Pg> for Bound<T>
where
    Pg: HasSqlType<T::Sql>,
{
    fn walk_ast<'b>(&'b self, mut out: AstPass<'_, 'b, Pg>) -> QueryResult<()> {
        out.push_bind_param::<T::Sql, T>(&self.0)
    }
}

/// A statement with `$1`, `$2`, … for the values bound to it. Its text is static, so no input can
/// become SQL.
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

    /// Executes the statement, and returns the number of rows that it affected.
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

    /// Runs a query that returns at most one row.
    pub fn optional<Row>(self, conn: &mut Conn) -> Result<Option<Row>>
    where
        Row: Typed + FromSqlRow<Row::Sql, Pg> + 'static,
        Row::Sql: types::SqlType + diesel::expression::TypedExpressionType,
        Pg: QueryMetadata<Row::Sql>,
    {
        Ok(self.rows(conn)?.pop())
    }

    /// Runs a query that returns exactly one row.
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
        // Diesel appends a placeholder for each bound value, but the text already has its own.
        // Starting a comment here makes Postgres ignore Diesel's.
        out.push_sql(" -- ");
        self.values
            .iter()
            .try_for_each(|value| value.walk_ast(out.reborrow()))
    }
}

impl<Row> QueryId for Sql<'_, Row> {
    type QueryId = ();
    /// Without a static id, Diesel caches the statement under its text.
    const HAS_STATIC_QUERY_ID: bool = false;
}

impl<Row> Query for Sql<'_, Row> {
    type SqlType = Row;
}
