//! `key`.

use receipt_base::{Exit, Failure, escape};
use receipt_record::{Algorithm, Key, KeyError, KeyId, KeyListing, Role};
use serde_json::json;

use crate::{args::KeyVerb, context::Context};

pub fn key(verb: KeyVerb, context: &Context) -> Result<Exit, Failure> {
    let home = &context.home;
    let tell = |keyid: &KeyId, what: &str| {
        context.output.print(&json!({ "keyid": keyid }), Exit::Confirmed, |page, _| {
            page.line(format_args!("{keyid}  {what}"))
        })
    };
    match verb {
        KeyVerb::New { ed25519, output } => {
            let key = Key::generate(if ed25519 { Algorithm::Ed25519 } else { Algorithm::Hmac })?;
            match output {
                Some(file) => key
                    .save(&file)
                    .map(|()| format!("written to {}", escape::name(&file.to_string_lossy()))),
                None => home.sign_with(&key).map(|()| "signs from now on".into()),
            }
            .map_err(Failure::from)
            .and_then(|what| tell(key.id(), &what))
        }
        KeyVerb::List => {
            let keys = home.list_keys();
            context.output.print(&json!({ "keys": keys }), Exit::Confirmed, |page, _| {
                match keys.as_slice() {
                    [] => page.line("no keys yet; the first command that signs makes one"),
                    keys => keys.iter().for_each(|key| page.line(describe(key))),
                }
            })
        }
        KeyVerb::Export => {
            let key = home.current_key()?.ok_or(KeyError::NoKey)?;
            let pem = key.public_pem()?;
            context.output.print(
                &json!({ "keyid": key.id(), "pem": pem }),
                Exit::Confirmed,
                |page, _| page.block("", &pem),
            )
        }
        KeyVerb::Trust { file, parent } => {
            let key = Key::read(&file)?;
            let role = if parent { Role::Parent } else { Role::Receipts };
            home.trust(&key, role)?;
            tell(key.id(), trusted_for(role))
        }
        KeyVerb::Revoke { keyid } => tell(&home.revoke(&keyid)?, "revoked"),
    }
}

fn trusted_for(role: Role) -> &'static str {
    match role {
        Role::Receipts => "trusted for receipts",
        Role::Parent => "trusted for receipts, contracts and acceptances",
    }
}

fn describe(key: &KeyListing) -> String {
    let state = match key {
        KeyListing { revoked: true, .. } => "revoked",
        KeyListing { signing: true, .. } => "signs",
        KeyListing { trusted_for: role, .. } => trusted_for(*role),
    };
    format!("{}  {}  {state}", key.keyid, <&str>::from(key.algorithm))
}
