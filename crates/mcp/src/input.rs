//! Standard input, with each line put so that the SDK answers it. It passes over one that is not
//! JSON in silence, and the client would wait for ever.

use std::io;

use receipt_base::{input, json};
use rmcp::transport::async_rw::DEFAULT_MAX_LINE_LENGTH;
use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader, DuplexStream};

/// Call it inside the runtime.
pub(super) fn answerable() -> DuplexStream {
    let (ours, theirs) = tokio::io::duplex(64 << 10);
    tokio::spawn(pass_on(ours));
    theirs
}

async fn pass_on(mut server: DuplexStream) -> io::Result<()> {
    let mut input = BufReader::new(tokio::io::stdin());
    let mut at_start = true;
    loop {
        let mut line = Vec::new();
        if (&mut input).take(DEFAULT_MAX_LINE_LENGTH as u64).read_until(b'\n', &mut line).await?
            == 0
        {
            return Ok(());
        }
        // The pieces of a line that is too long go as they are, and the SDK refuses it.
        let at_end = line.ends_with(b"\n");
        if at_start && at_end && !line.trim_ascii().is_empty() {
            let parsed = json::parse::<Value>(&input::text(&line));
            // JSON that is no message gets "Invalid request".
            line = parsed.map_or("{}\n".into(), |message| format!("{message}\n")).into_bytes();
        }
        at_start = at_end;
        server.write_all(&line).await?;
    }
}
