//! The part of `doctor` that really issues a receipt, and verifies it.

use std::path::Path;
use std::{fs, io};

use receipt_access::Workspace;
use receipt_base::{Exit, Failure};
use receipt_issue::{Measure, Quote, signer::Client};
use receipt_record::{Envelope, Home, Receipt};
use receipt_verify::{Given, Verify};

use super::level::Level;
use super::rights;
use crate::examine::{Check, Status};

pub(super) fn with_own_key(home: &Home) -> Vec<Check> {
    let mut checks = vec![writable(home)];
    match home.signer() {
        Err(error) => checks.push(failed("key", &error.into())),
        Ok(signer) => {
            let key = signer.key();
            checks.push(match key.is_example() {
                true => Check::warn("key", "an example key signs", "leave out --key"),
                false => Check::pass("key", format!("receipts are signed with {}", key.id())),
            });
            checks.push(own_receipt(home).unwrap_or_else(|error| {
                let detail = format!("cannot write a file to measure: {error}");
                Check::fail("receipt", detail, "set TMPDIR to a folder that can be written")
            }));
        }
    }
    checks
}

/// `by_settings` is how far the hosts keep a worker from the home.
pub(super) fn with_signer(
    workspace: &Workspace,
    socket: &Path,
    by_settings: Level,
) -> (Vec<Check>, Level) {
    let client = Client { socket, workspace, contract: None };
    let mut store = writable(&workspace.home);
    if store.status == Status::Fail {
        store = Check::warn("store", store.detail, "keep receipts with -o FILE");
    }
    let keys = match client.keys() {
        Ok(keys) => keys,
        Err(failure) => return (vec![store, failed("signer", &failure)], by_settings),
    };
    // A quotation gets a receipt whether or not its file exists, so the root need hold nothing.
    let probe = Quote {
        source: workspace.root.path().join(PROBE).display().to_string(),
        text: PROBE.into(),
    };
    let trusted = match client.quote(&probe) {
        Ok(issued) => signature_holds(workspace, issued.sealed.line),
        Err(failure) => failed("receipt", &failure),
    };
    let is_apart = !rights::owns(socket) && rights::is_kept_from(&keys);
    let apart = match is_apart {
        true => {
            Check::pass("signer-user", "another user runs it, and this one cannot read its key")
        }
        false => Check::warn(
            "signer-user",
            "this user runs the signer, or is not kept from its key",
            "run `serve` as a user of its own, and agents as a user that is not root",
        ),
    };
    let sealed = trust_is_sealed(&workspace.home, by_settings);
    let level = match [&trusted, &apart, &sealed].iter().all(|check| check.status == Status::Ok) {
        true => Level::Isolated,
        // The hosts' rules hide this home's keys, and not the signer's.
        false if !is_apart => Level::Shared,
        false => by_settings,
    };
    let reached = Check::pass("signer", format!("the signer at {socket:?} answers"));
    (vec![store, reached, trusted, apart, sealed], level)
}

const PROBE: &str = "receipt-doctor";

fn failed(name: &'static str, failure: &Failure) -> Check {
    Check::fail(name, failure.to_string(), failure.hint())
}

fn writable(home: &Home) -> Check {
    match home.store().check_writable() {
        Ok(()) => Check::pass("store", format!("records can be kept in {:?}", home.path())),
        Err(error) => failed("store", &error.into()),
    }
}

fn own_receipt(home: &Home) -> io::Result<Check> {
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join(PROBE), "one\ntwo\n")?;
    let tried = || -> Result<Check, Failure> {
        let workspace = Workspace::open(Some(folder.path()), folder.path(), home.clone())?;
        let ask = Measure { paths: vec![PROBE.into()], ..Measure::default() };
        let issued = receipt_issue::measure(&workspace, &ask)?.sign(&home.signer()?, None)?;
        let ask = Verify {
            receipts: vec![Given::File { name: PROBE.into(), text: issued.sealed.line }],
            claims: vec!["lines=2".parse()?],
            ..Verify::default()
        };
        let verification = receipt_verify::verify(&workspace, &ask)?;
        let details: Vec<&str> = verification.results.iter().map(|one| &*one.detail).collect();
        Ok(match verification.exit {
            Exit::Confirmed => Check::pass("receipt", "a new receipt verifies"),
            _ => Check::fail(
                "receipt",
                format!("a new receipt does not verify: {}", details.join("; ")),
                "`receipt key list` shows which keys are trusted",
            ),
        })
    };
    Ok(tried().unwrap_or_else(|failure| failed("receipt", &failure)))
}

fn signature_holds(workspace: &Workspace, envelope: String) -> Check {
    let keyring = workspace.home.keyring();
    let opened =
        Envelope::parse(&envelope).and_then(|envelope| keyring.open::<Receipt>(&envelope, None));
    match opened {
        Ok(receipt) => {
            Check::pass("receipt", format!("{} signs, and is trusted", receipt.signer()))
        }
        Err(_) if rights::is_kept_from(workspace.home.path()) => Check::pass(
            "receipt",
            "the signer signs; this user is kept from the home, whose owner sees with `receipt key list` whether it is trusted",
        ),
        Err(refusal) => Check::fail(
            "receipt",
            format!("a new receipt does not verify: {refusal}"),
            "give the output of the signer's `receipt key export` to `receipt key trust`",
        ),
    }
}

/// A worker that can add a trusted key, or read one of this home's own, has no need of the signer's.
fn trust_is_sealed(home: &Home, by_settings: Level) -> Check {
    let trusting = ["", "trusted", "trusted/parent", "trusted/receipts", "secret"];
    let mut places: Vec<_> = trusting.iter().map(|name| home.path().join(name)).collect();
    let files = places.iter().skip(2).flat_map(fs::read_dir).flatten().flatten();
    places.extend(files.map(|file| file.path()).collect::<Vec<_>>());
    places.extend(home.named_key_file().map(Path::to_owned));
    let has_no_secret = home.secrets().try_exists().is_ok_and(|exists| !exists);
    let is_out_of_reach = !places.iter().any(|place| rights::may_change(place))
        && (has_no_secret || rights::is_kept_from(&home.secrets()));
    if is_out_of_reach || by_settings == Level::Guarded {
        return Check::pass("trusted-keys", "a worker cannot change which keys are trusted");
    }
    Check::warn(
        "trusted-keys",
        format!("a worker could add a key to {:?}, or read one there", home.path()),
        "turn the host's sandbox on, or verify in the home of a user that runs no worker",
    )
}
