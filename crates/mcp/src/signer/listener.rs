//! The signer's Unix socket. Each client gets threads of its own, so that none can stall another.

use std::fs::{self, Permissions};
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::os::unix::fs::{FileTypeExt, PermissionsExt};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::Path;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use receipt_base::Failure;
use receipt_issue::signer::{MAX_CLIENTS, REQUEST, SignerError, parse_request};

use super::Service;
use super::service::refusal;

/// How long a client has to send its whole request, and again to take the whole answer.
const PATIENCE: Duration = Duration::from_secs(10);

/// The most threads that read files for one request.
const READERS: usize = 4;

pub struct Listener(UnixListener);

impl Listener {
    /// Any user may connect who can enter the socket's folder.
    pub fn bind(socket: &Path) -> Result<Self, SignerError> {
        let bound = remove_if_abandoned(socket).and_then(|()| {
            let listener = UnixListener::bind(socket)?;
            fs::set_permissions(socket, Permissions::from_mode(0o666)).map(|()| listener)
        });
        bound.map(Self).map_err(|error| SignerError::CannotListen(socket.into(), error))
    }

    /// Serves until the process is ended.
    pub fn serve(self, service: Service) -> ! {
        let service = Arc::new(service);
        loop {
            let Ok((stream, _)) = self.0.accept() else {
                // Out of descriptors, most likely, until some client is done.
                thread::sleep(Duration::from_millis(50));
                continue;
            };
            // Each client's thread holds one reference.
            if Arc::strong_count(&service) > MAX_CLIENTS {
                let _ = Timed::new(&stream).write_all(&refusal(&SignerError::Busy.into()));
                continue;
            }
            let service = Arc::clone(&service);
            let _ = thread::Builder::new().spawn(move || {
                let answer = answer(&service, &stream).unwrap_or_else(|failure| refusal(&failure));
                let _ = Timed::new(&stream).write_all(&answer);
            });
        }
    }
}

/// A signer that was killed leaves its socket behind. Anything else at the path is left alone.
fn remove_if_abandoned(socket: &Path) -> io::Result<()> {
    let is_socket = socket.symlink_metadata().is_ok_and(|found| found.file_type().is_socket());
    let is_refused = |error: io::Error| error.kind() == ErrorKind::ConnectionRefused;
    if is_socket && UnixStream::connect(socket).is_err_and(is_refused) {
        fs::remove_file(socket)?;
    }
    Ok(())
}

fn answer(service: &Service, stream: &UnixStream) -> Result<Vec<u8>, Failure> {
    let mut line = Vec::new();
    BufReader::new(Timed::new(stream).take(REQUEST.bytes() + 1))
        .read_until(b'\n', &mut line)
        .map_err(|_| SignerError::BadRequest(format!("it did not arrive within {PATIENCE:?}")))?;
    let request = parse_request(&line)?;
    // In one shared pool, a small request would wait for a large one to end.
    let readers = thread::available_parallelism().map_or(1, usize::from).min(READERS);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(readers).build();
    pool.map_err(|_| SignerError::Busy)?.install(|| service.answer(request))
}

/// A stream with one deadline for all its reads or writes: a time-out for each would let a client
/// keep its place with a byte now and then.
struct Timed<'a> {
    stream: &'a UnixStream,
    deadline: Instant,
}

impl<'a> Timed<'a> {
    fn new(stream: &'a UnixStream) -> Self {
        Self { stream, deadline: Instant::now() + PATIENCE }
    }

    fn left(&self) -> io::Result<Option<Duration>> {
        let left = self.deadline.saturating_duration_since(Instant::now());
        if left.is_zero() { Err(ErrorKind::TimedOut.into()) } else { Ok(Some(left)) }
    }
}

impl Read for Timed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.stream.set_read_timeout(self.left()?)?;
        self.stream.read(buffer)
    }
}

impl Write for Timed<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // The system starts the time-out afresh for each part of a large write.
        const PIECE: usize = 64 << 10;
        self.stream.set_write_timeout(self.left()?)?;
        self.stream.write(&bytes[..bytes.len().min(PIECE)])
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
