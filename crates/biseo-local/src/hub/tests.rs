use tempfile::TempDir;

use super::test_server::{Recorder, TestServer};
use super::*;

const REPO: &str = "acme/tiny";
const FILES: [&str; 2] = ["config.json", "sub/weights.bin"];

fn weights() -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..10_000).map(|_| random.u8(..)).collect()
}

fn server() -> TestServer {
    TestServer::start([
        (format!("{REPO}/{}", FILES[0]), b"{}".to_vec()),
        (format!("{REPO}/{}", FILES[1]), weights()),
    ])
}

fn setup() -> (TestServer, Hub, Arc<Recorder>, TempDir) {
    let (server, cache) = (server(), TempDir::new().unwrap());
    let recorder = Arc::new(Recorder::default());
    let hub = Hub::new(cache.path()).with_endpoint(&server.url).with_progress(recorder.clone());
    (server, hub, recorder, cache)
}

fn assert_fetches(hub: &Hub) {
    let folder = hub.fetch(REPO, &FILES).unwrap();
    assert_eq!(fs::read(folder.join(FILES[1])).unwrap(), weights());
}

fn count(server: &TestServer, part: &str) -> usize {
    server.state().requests.iter().filter(|head| head.contains(part)).count()
}

#[test]
fn downloads_once_and_then_needs_no_network() {
    let (server, hub, recorder, _cache) = setup();
    assert_eq!(hub.cached(REPO, &FILES), None);
    assert_fetches(&hub);
    assert_eq!(recorder.take(), ["Download 10002", "finish"]);
    assert_eq!(*recorder.done.lock().unwrap(), 10_002);

    server.state().requests.clear();
    assert_fetches(&hub);
    assert!(hub.cached(REPO, &FILES).is_some());
    assert_eq!(server.state().requests, [""; 0]);
}

#[test]
fn later_files_come_from_the_first_ones_revision() {
    let (server, hub, _, _cache) = setup();
    hub.fetch(REPO, &FILES[..1]).unwrap();
    server.state().commit = "c2".into();
    assert_fetches(&hub);
    assert_eq!(count(&server, "/resolve/c1/sub/"), 2);
    assert_eq!(count(&server, "/resolve/main/"), 1);
}

#[test]
fn a_broken_download_is_not_used_and_is_resumed() {
    for ignores_range in [false, true] {
        let (server, hub, _, _cache) = setup();
        server.state().cut_after = Some(1000);
        assert!(matches!(hub.fetch(REPO, &FILES), Err(HubError::Network { .. })));
        assert_eq!(hub.cached(REPO, &FILES), None);

        server.state().cut_after = None;
        server.state().ignores_range = ignores_range;
        assert_fetches(&hub);
        assert_eq!(count(&server, "range: bytes=4000-"), 1);
    }
}

#[test]
fn a_damaged_file_is_discarded() {
    let (server, hub, _, _cache) = setup();
    server.state().corrupts = true;
    assert!(matches!(hub.fetch(REPO, &FILES), Err(HubError::Damaged { .. })));
    server.state().corrupts = false;
    server.state().announced_size = Some(5);
    assert!(matches!(hub.fetch(REPO, &FILES), Err(HubError::Damaged { .. })));
    server.state().announced_size = None;
    assert_fetches(&hub);
}

#[test]
fn the_file_store_is_checked_against_the_hub_and_never_sees_the_token() {
    let (server, mut hub, _, _cache) = setup();
    let store = self::server();
    server.state().file_store = Some(store.url.clone());
    hub.token = Some("hf_secret".into());

    store.state().corrupts = true;
    assert!(matches!(hub.fetch(REPO, &FILES), Err(HubError::Damaged { .. })));
    store.state().corrupts = false;
    assert_fetches(&hub);
    assert_eq!(count(&server, "bearer hf_secret"), count(&server, "http/1.1"));
    assert_eq!(count(&store, "hf_secret"), 0);
    assert!(!format!("{hub:?}").contains("hf_secret"));
}

#[test]
fn gigabytes_need_consent() {
    let (server, hub, recorder, _cache) = setup();
    server.state().announced_size = Some(600_000_000);
    assert!(matches!(hub.fetch(REPO, &FILES), Err(HubError::Declined { .. })));
    assert_eq!(recorder.take(), ["ask acme/tiny 1200000000"]);
    assert_eq!(count(&server, "get /"), 0);
}

#[test]
fn several_callers_share_one_download() {
    let (server, hub, _, _cache) = setup();
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert_fetches(&hub));
        }
    });
    assert_eq!(count(&server, "get /"), FILES.len());
}

#[test]
fn each_failure_has_its_own_error() {
    let (server, mut hub, _, cache) = setup();
    assert!(matches!(hub.fetch("acme/gated", &FILES), Err(HubError::Refused { status: 403, .. })));
    assert!(matches!(hub.fetch(REPO, &["other"]), Err(HubError::Missing { .. })));

    server.state().requests.clear();
    for name in ["", "plain", "../nowhere", "a/b/c", "/no/such", "a/b?c", "가/나"] {
        assert!(matches!(hub.fetch(name, &FILES), Err(HubError::BadName { .. })), "{name}");
    }
    for file in ["../outside", "/outside", ".revision"] {
        assert!(matches!(hub.fetch(REPO, &[file]), Err(HubError::Missing { .. })), "{file}");
    }
    hub.offline = true;
    assert!(matches!(hub.fetch(REPO, &FILES), Err(HubError::Offline { .. })));
    assert_eq!(server.state().requests, [""; 0]);

    let file = cache.path().join("file");
    fs::write(&file, "").unwrap();
    let blocked = Hub::new(file).with_endpoint(&server.url);
    assert!(matches!(blocked.fetch(REPO, &FILES), Err(HubError::Disk { .. })));
}

#[test]
fn a_folder_is_used_where_it_is() {
    let (server, hub, _, _cache) = setup();
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("config.json"), "{}").unwrap();
    let name = folder.path().to_str().unwrap();
    assert_eq!(hub.fetch(name, &FILES[..1]).unwrap(), folder.path());
    assert!(matches!(hub.fetch(name, &FILES), Err(HubError::Missing { .. })));
    assert_eq!(server.state().requests, [""; 0]);
}
