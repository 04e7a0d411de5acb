use super::*;
use crate::signalling::InviteSecret;
use crate::signalling::server::outbox::Postbag;

struct Client {
    outbox: Outbox,
    postbag: Postbag,
}

impl Client {
    fn heard(&mut self) -> Vec<ToClient> {
        let read = |message: Message| serde_json::from_slice(&message.into_data()).ok();
        self.postbag.take().into_iter().filter_map(read).collect()
    }

    fn welcome(&mut self) -> Welcome {
        match self.heard().remove(0) {
            ToClient::Welcome(welcome) => welcome,
            other => panic!("{other:?} is no welcome"),
        }
    }
}

fn lock(password: &str) -> Option<Lock> {
    (!password.is_empty()).then(|| Password::new(password).lock())
}

fn applicant(peer: u64, password: &str) -> Applicant {
    Applicant {
        peer: PeerId(peer),
        caller: [127, 0, 0, 1].into(),
        lock: lock(password),
        spectator_lock: None,
        may_open: true,
    }
}

fn apply(rooms: &mut Rooms, name: &str, applicant: &Applicant) -> Result<Client, Refusal> {
    let (outbox, postbag) = Outbox::new();
    rooms.enter(name, applicant, outbox.clone())?;
    Ok(Client { outbox, postbag })
}

fn enter(rooms: &mut Rooms, name: &str, peer: u64, password: &str) -> Result<Client, Refusal> {
    apply(rooms, name, &applicant(peer, password))
}

fn member(peer: u64, watch_only: bool) -> Member {
    Member {
        id: PeerId(peer),
        watch_only,
        home: Home::Unknown,
    }
}

#[test]
fn members_hear_of_their_own_room_only() {
    let mut rooms = Rooms::new(ServerConfig::default());
    let mut first = enter(&mut rooms, "a", 1, "").unwrap();
    assert_eq!(first.welcome().others, []);
    let mut second = enter(&mut rooms, "a", 2, "").unwrap();
    assert_eq!(second.welcome().others, [member(1, false)]);
    let mut stranger = enter(&mut rooms, "b", 3, "").unwrap();
    assert_eq!(stranger.welcome().others, []);
    rooms.pass_signal("b", PeerId(3), PeerId(1), Signal::CallMe);
    rooms.pass_frame("b", PeerId(3), PeerId(2), b"psst");
    rooms.leave("a", PeerId(2), &second.outbox);
    let news = [
        ToClient::Joined(member(2, false)),
        ToClient::Left(PeerId(2)),
    ];
    assert_eq!(first.heard(), news);
    assert_eq!(second.postbag.take(), []);
    assert_eq!(stranger.heard(), []);
}

#[test]
fn a_peer_that_reconnects_keeps_its_place_when_its_old_connection_ends() {
    let mut config = ServerConfig::default();
    config.limits.peers_per_room = 2;
    let mut rooms = Rooms::new(config);
    let mut watcher = enter(&mut rooms, "a", 1, "").unwrap();
    let old = enter(&mut rooms, "a", 2, "").unwrap();
    let mut new = enter(&mut rooms, "a", 2, "").unwrap();
    rooms.leave("a", PeerId(2), &old.outbox);
    assert_eq!(new.welcome().others, [member(1, false)]);
    assert!(!watcher.heard().contains(&ToClient::Left(PeerId(2))));
    let refusal = enter(&mut rooms, "a", 3, "").err();
    assert_eq!(refusal, Some(Refusal::RoomFull(2)));
}

#[test]
fn an_empty_room_frees_its_place_and_its_password() {
    let mut config = ServerConfig::default();
    config.limits.rooms = 1;
    let mut rooms = Rooms::new(config);
    let owner = enter(&mut rooms, "a", 1, "secret").unwrap();
    let mut refusal = |name, password| enter(&mut rooms, name, 2, password).err();
    assert_eq!(refusal("b", ""), Some(Refusal::ServerFull(1)));
    assert_eq!(refusal("a", ""), Some(Refusal::PasswordNeeded));
    assert_eq!(refusal("a", "guess"), Some(Refusal::WrongPassword));
    rooms.leave("a", PeerId(1), &owner.outbox);
    assert_eq!(rooms.census(), (0, 0));
    assert!(enter(&mut rooms, "a", 2, "").is_ok());
    let refusal = enter(&mut rooms, "a", 1, "secret").err();
    assert_eq!(refusal, Some(Refusal::NoPassword));
}

#[test]
fn only_the_host_opens_a_room() {
    let ticket = Ticket::random();
    let host = ticket.peer().0;
    let mut rooms = Rooms::new(ServerConfig {
        host: Some(ticket),
        ..ServerConfig::default()
    });
    let refusal = enter(&mut rooms, "a", 1, "").err();
    assert_eq!(refusal, Some(Refusal::NotOpenYet));
    assert!(enter(&mut rooms, "a", host, "").is_ok());
    assert!(enter(&mut rooms, "a", 1, "").is_ok());
    let refusal = enter(&mut rooms, "typo", 2, "").err();
    assert_eq!(refusal, Some(Refusal::NoSuchRoom));
}

#[test]
fn whoever_opens_a_room_can_give_it_a_password_for_spectators_and_all_learn_who_used_it() {
    let mut rooms = Rooms::new(ServerConfig::default());
    let owner = Applicant {
        spectator_lock: lock("look"),
        ..applicant(1, "drive")
    };
    let mut owner = apply(&mut rooms, "a", &owner).unwrap();
    assert!(!owner.welcome().watch_only);
    assert!(
        enter(&mut rooms, "a", 2, "look")
            .unwrap()
            .welcome()
            .watch_only
    );
    assert_eq!(owner.heard(), [ToClient::Joined(member(2, true))]);
    let late = enter(&mut rooms, "a", 3, "drive").unwrap().welcome();
    assert_eq!(late.others, [member(1, false), member(2, true)]);
    assert_eq!(late.spectator_lock, lock("look"));
}

#[test]
fn a_spectators_password_opens_no_room() {
    let mut guarded = Rooms::new(ServerConfig {
        password: Some(Password::new("drive")),
        spectator_password: Some(Password::new("look")),
        ..ServerConfig::default()
    });
    let refusal = enter(&mut guarded, "a", 1, "look").err();
    assert_eq!(refusal, Some(Refusal::NotOpenYet));
    let back_first = Applicant {
        may_open: false,
        ..applicant(1, "look")
    };
    let mut restarted = Rooms::new(ServerConfig::default());
    let refusal = apply(&mut restarted, "a", &back_first).err();
    assert_eq!(refusal, Some(Refusal::NotOpenYet));
}

#[test]
fn a_room_with_an_invite_asks_for_that() {
    let mut rooms = Rooms::new(ServerConfig {
        password: Some(InviteSecret::random().password()),
        ..ServerConfig::default()
    });
    let mut refusal = |password| enter(&mut rooms, "a", 1, password).err();
    assert_eq!(refusal(""), Some(Refusal::InviteNeeded));
    assert_eq!(refusal("guess"), Some(Refusal::WrongInvite));
}
