//! The database. Every query is written once, in the SQL that SQLite and PostgreSQL share.

mod conversations;
mod database;
mod keys;
mod pools;
mod schema;
mod usage;

pub use self::conversations::Save;
pub use self::database::Database;
pub use self::pools::Store;
pub use self::schema::IfNew;
pub use self::usage::{Day, Reservation};
