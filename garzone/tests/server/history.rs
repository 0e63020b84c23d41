//! Conversations, through the library's client.

use garzone::{Account, Conversation, ErrorKind, Request, configure_garzone};
use serde_json::json;

use crate::server::{Reply, Server};
use crate::site::*;

pub fn saying(text: &str) -> Conversation {
    let messages = json!([{"role": "user", "content": text}, {"role": "assistant", "content": "Yes"}]);
    Conversation::from_json(&json!({"version": 1, "messages": messages}).to_string()).unwrap()
}

#[test]
fn a_conversation_is_saved_and_carried_on_after_a_restart() {
    let site = Site::new(Server::start([retitle(), Reply::text("Done."), Reply::text("You asked for Pro.")]));
    let (token, mut conversation) = (site.token("ann"), Conversation::new());
    let run = |replica: &Replica, text, conversation: &mut Conversation| {
        let mut agent = configure_garzone(document()).with_provider(replica.provider(&token, "default"));
        agent.run(Request::new(text).conversation(conversation)).unwrap();
    };
    let replica = site.start();
    run(&replica, "Call it Pro", &mut conversation);
    let info = replica.account(&token).save("shop", "pricing", &conversation, 0, Some("Prices")).unwrap();
    drop(replica);

    let replica = site.start();
    let account = Account::new(&replica.url, &token).unwrap();
    let mut saved = account.load("shop", "pricing").unwrap().unwrap();
    assert_eq!((&saved.info, &saved.conversation), (&info, &conversation));
    run(&replica, "What did I ask?", &mut saved.conversation);
    assert!(site.provider.requests()[2].json().to_string().contains("Call it Pro"));
    let again = account.save("shop", "pricing", &saved.conversation, info.revision, None).unwrap();
    assert!(again.title == "Prices" && again.revision > info.revision);
}

#[test]
fn names_and_text_stay_what_they_are() {
    let site = Site::greeting();
    let replica = site.start();
    let account = replica.account(&site.token("auth0|ann's"));
    let (project, conversation) = ("a/../b?c#%2F", saying("\0 '); -- $1 \u{1f3a8}"));
    let ids = ["'; --", "héro 1", "Héro 1", "..."];
    ids.iter().for_each(|id| drop(account.save(project, id, &conversation, 0, Some(id)).unwrap()));
    let listed: Vec<_> = account.list(project).unwrap().into_iter().rev().map(|info| info.id).collect();
    assert_eq!(listed, ids);
    assert_eq!(account.load(project, ids[0]).unwrap().unwrap().conversation, conversation);
    for id in ["", "..", "a\n", &"x".repeat(256)] {
        assert_eq!(account.load(project, id).unwrap_err().kind(), ErrorKind::InvalidInput);
    }
}

#[test]
fn neither_another_user_nor_another_project_reaches_it() {
    let site = Site::greeting();
    let replica = site.start();
    let [ann, bob] = ["ann", "bob"].map(|user| replica.account(&site.token(user)));
    let info = ann.save("shop", "one", &saying("Mine"), 0, None).unwrap();
    for (other, project) in [(&bob, "shop"), (&ann, "blog")] {
        assert!(other.list(project).unwrap().is_empty());
        assert_eq!(
            (other.load(project, "one").unwrap(), other.delete(project, "one").unwrap()),
            (None, false)
        );
        let overwriting = other.save(project, "one", &saying("No"), info.revision, None);
        assert_eq!(overwriting.unwrap_err().kind(), ErrorKind::Conflict);
        other.save(project, "one", &saying("No"), 0, None).unwrap();
    }
    assert_eq!(ann.load("shop", "one").unwrap().unwrap().conversation, saying("Mine"));
}

#[test]
fn of_racing_saves_one_wins_and_a_stale_one_never_does() {
    let site = Site::greeting();
    let (replicas, token) = ([site.start(), site.start()], site.token("ann"));
    let accounts = replicas.each_ref().map(|replica| replica.account(&token));
    let mut revisions = vec![0];
    for round in 0..2 {
        let save = |index: usize| {
            accounts[index % 2].save("p", "c", &saying(&index.to_string()), revisions[round], None)
        };
        let results = racing(16, save);
        let conflicts =
            results.iter().filter(|result| result.as_ref().is_err_and(|e| e.kind() == ErrorKind::Conflict));
        assert_eq!(conflicts.count(), 15, "{results:?}");
        let saved = accounts[0].load("p", "c").unwrap().unwrap();
        assert_eq!(saved.conversation, saying(&results.iter().position(Result::is_ok).unwrap().to_string()));
        revisions.push(saved.info.revision);
    }
    assert!(accounts[0].delete("p", "c").unwrap());
    accounts[0].save("p", "c", &saying("Anew"), 0, None).unwrap();
    for revision in revisions {
        assert_eq!(
            accounts[1].save("p", "c", &saying("Old"), revision, None).unwrap_err().kind(),
            ErrorKind::Conflict
        );
    }
}

#[test]
fn a_user_cannot_fill_the_database() {
    let site = Site::greeting().with("GARZONE_MAX_HISTORY_BYTES", 2_500);
    let replica = site.start();
    let (account, long) = (replica.account(&site.token("ann")), saying(&"x".repeat(1_000)));
    let [first, _] = ["a", "b"].map(|id| account.save("p", id, &long, 0, None).unwrap());
    assert_eq!(account.save("q", "c", &long, 0, None).unwrap_err().kind(), ErrorKind::Quota);
    account.save("p", "a", &long, first.revision, None).unwrap();
    account.delete("p", "b").unwrap();
    account.save("q", "c", &long, 0, None).unwrap();
}

#[test]
fn a_wrong_address_is_not_mistaken_for_a_missing_conversation() {
    let site = Site::greeting();
    let replica = site.start();
    let account = Account::new(&format!("{}/v1", replica.url), &site.token("ann")).unwrap();
    assert_eq!(account.load("p", "c").unwrap_err().kind(), ErrorKind::Config);
    assert_eq!(
        Account::new(&site.provider.url(), "token").unwrap().usage().unwrap_err().kind(),
        ErrorKind::Protocol
    );
    assert_eq!(Account::of(&site.provider.provider()).unwrap_err().kind(), ErrorKind::Config);
}

#[test]
fn the_client_sends_a_save_again_after_a_503_but_not_after_a_lost_reply() {
    let busy = Reply::status(503, "").header("retry-after", "0");
    let saved =
        Reply::status(200, json!({"id": "c", "title": "", "revision": 1, "updatedAt": 1}).to_string());
    let server = Server::start([Reply::raw(""), busy, saved]);
    let account = Account::new(&server.url(), "token").unwrap();
    assert_eq!(account.save("p", "c", &saying("Hi"), 0, None).unwrap_err().kind(), ErrorKind::Network);
    assert_eq!(account.save("p", "c", &saying("Hi"), 0, None).unwrap().revision, 1);
}
