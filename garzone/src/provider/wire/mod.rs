//! The wire formats: each writes a request and reads a stream, and none does I/O.

mod arguments;
mod effort;
mod encoder;
mod finish;
mod history;
mod json;
mod model;
mod parser;
mod partial;
mod replay;
mod template;

mod anthropic {
    pub mod request;
    pub mod stream;
}
mod chat {
    pub mod cache;
    pub mod request;
    pub mod stream;
}
mod gemini {
    pub mod request;
    pub mod stream;
}
mod ollama {
    pub mod request;
    pub mod stream;
    pub mod tools;
}
mod responses {
    pub mod request;
    pub mod stream;
}
pub(super) mod proxy;

pub(super) use self::encoder::Encoder;
pub(super) use self::model::Model;
pub(super) use self::parser::EventParser;
pub(super) use self::partial::PartialTurn;
