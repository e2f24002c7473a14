//! Accepting connections, and ending those whose clients stall.
//!
//! A client that is silent for too long is timed out. Before that, it may have to make room: when
//! all places are taken, a new connection replaces the one that has kept us waiting the longest.

mod places;

use std::convert::Infallible;
use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::Body;
use axum::extract::{ConnectInfo, Request};
use axum::serve::Listener;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::sync::watch;
use tokio_io_timeout::TimeoutWriter;

pub(super) use places::Activity;
use places::{Place, Places};

const MAX_CONNECTIONS: u64 = 1024;
/// A connection has its socket, and may have a temporary file.
const FILES_PER_CONNECTION: u64 = 2;
/// So many files are set aside for the database, the broker and users' programs.
const OTHER_FILES: u64 = 128;
const LEAST_CONNECTIONS: u64 = 16;
/// For a request's head, and for what is about to be written.
const BUFFER_BYTES: usize = 128 * 1024;

/// How long a client may send nothing, or take nothing of an answer.
#[derive(Clone, Copy, Debug)]
pub(super) struct ClientTimeout(pub Duration);

/// The system's queue of new connections is long, since one that finds it full waits a second.
pub fn listen(address: SocketAddr) -> std::io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4()? } else { TcpSocket::new_v6()? };
    // On Windows this would let two servers have one port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(2 * MAX_CONNECTIONS as u32)
}

/// Answers requests until `stop`, and then until the open ones have ended.
pub async fn serve(
    mut listener: TcpListener,
    routes: Router,
    timeout: Duration,
    stop: impl Future<Output = ()>,
) {
    let places = Places::new(most_connections());
    let stopping = watch::Sender::new(());
    let mut stop = pin!(stop);
    loop {
        let arrival = async { (Listener::accept(&mut listener).await, places.take().await) };
        let ((stream, peer), place) = tokio::select! {
            arrival = arrival => arrival,
            () = &mut stop => break,
        };
        let connection = Connection { peer, place, routes: routes.clone(), timeout };
        tokio::spawn(connection.serve(stream, stopping.subscribe()));
    }
    drop(listener);
    stopping.send_replace(());
    stopping.closed().await;
}

/// As many as the limit on open files has room for, once that is raised as far as it is needed.
fn most_connections() -> usize {
    let files = allow_files(OTHER_FILES + FILES_PER_CONNECTION * MAX_CONNECTIONS);
    let connections = files.saturating_sub(OTHER_FILES) / FILES_PER_CONNECTION;
    connections.clamp(LEAST_CONNECTIONS, MAX_CONNECTIONS) as usize
}

#[cfg(unix)]
fn allow_files(wanted: u64) -> u64 {
    use nix::sys::resource::{Resource, getrlimit, setrlimit};

    let Ok((soft, hard)) = getrlimit(Resource::RLIMIT_NOFILE) else { return wanted };
    let raised = wanted.min(hard).max(soft);
    setrlimit(Resource::RLIMIT_NOFILE, raised, hard).map_or(soft, |()| raised)
}

#[cfg(not(unix))]
fn allow_files(wanted: u64) -> u64 {
    wanted
}

struct Connection {
    peer: SocketAddr,
    place: Place,
    routes: Router,
    timeout: Duration,
}

impl Connection {
    async fn serve(self, mut stream: TcpStream, stopping: watch::Receiver<()>) {
        let conversation = async {
            // It fails when the client hangs up or stalls, which is no fault of the server's.
            if self.answer_requests(&mut stream, stopping).await.is_ok() {
                // Closing with a refused upload unread would reset the connection, and lose the answer.
                let mut nowhere = tokio::io::sink();
                let rest = tokio::io::copy(&mut stream, &mut nowhere);
                _ = tokio::time::timeout(self.timeout, rest).await;
            }
        };
        tokio::select! {
            () = conversation => {}
            () = self.place.lost() => {}
        }
    }

    async fn answer_requests(
        &self,
        stream: &mut TcpStream,
        mut stopping: watch::Receiver<()>,
    ) -> hyper::Result<()> {
        let Self { peer, timeout, .. } = *self;
        let activity = self.place.activity().clone();
        let routes = TowerToHyperService::new(self.routes.clone());
        let service = service_fn(move |request: Request<Incoming>| {
            let mut request = request.map(Body::new);
            request.extensions_mut().insert(ConnectInfo(peer));
            request.extensions_mut().insert(ClientTimeout(timeout));
            request.extensions_mut().insert(Arc::clone(&activity));
            let activity = activity.clone();
            let response = routes.call(request);
            async move {
                activity.start_working();
                let Ok(response) = response.await;
                activity.wait_for_client();
                Ok::<_, Infallible>(response)
            }
        });
        // An answer leaves in pieces, and the last must not wait for the others to be confirmed.
        _ = stream.set_nodelay(true);
        let mut stream = TimeoutWriter::new(stream);
        stream.set_timeout(Some(timeout));
        let connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(timeout)
            .max_buf_size(BUFFER_BYTES)
            .serve_connection(TokioIo::new(Box::pin(stream)), service);
        let mut connection = pin!(connection);
        tokio::select! {
            outcome = connection.as_mut() => return outcome,
            _ = stopping.changed() => {}
        }
        connection.as_mut().graceful_shutdown();
        connection.await
    }
}
