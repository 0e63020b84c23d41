//! The designs that the tasks edit.

use crate::document::Document;
use crate::error::{Error, Result};
use crate::tree::Node;

pub(super) fn open(name: &str) -> Result<Document> {
    Document::parse(match name {
        "sign-in" => include_str!("designs/sign-in.json"),
        "inbox" => include_str!("designs/inbox.json"),
        "notice" => include_str!("designs/notice.json"),
        "shop" => include_str!("designs/shop.json"),
        "booking" => include_str!("designs/booking.pen"),
        "plans" => include_str!("designs/plans.pen"),
        "orders" => return Document::from_node(orders()),
        _ => return Err(Error::invalid_input(format!("there is no design {name:?}"))),
    })
}

/// Some 6,000 nodes, with the three that the tasks look for under ids that cannot be guessed.
fn orders() -> Node {
    let frame =
        |id: String, children| Node { id: id.into(), kind: "frame".into(), children, ..Node::default() };
    let text = |id: String, text: String| Node {
        kind: "text".into(),
        props: [("text", text.as_str()), ("color", "var(--text-primary)")].into_iter().collect(),
        ..frame(id, Vec::new())
    };
    let row = |number: usize| {
        let order_id = if number == 1873 { "order-k3".into() } else { format!("a{number}") };
        let status = match number {
            1240 => text("status-x7".into(), "Overdue".into()),
            951 => text("note-q2".into(), "Draft copy".into()),
            _ => text(format!("b{number}"), "Paid".into()),
        };
        frame(format!("row{number}"), vec![text(order_id, format!("Order {number}")), status])
    };
    let week = |week: usize| frame(format!("week{week}"), (week * 50..(week + 1) * 50).map(row).collect());
    frame("page".into(), (0..40).map(week).collect())
}
