//! Verifies replies under many mutants in one process. It is added to `receipt-verify` in the copy.
//!
//! Each line in is `[reply, mutants, only_if_refused, compares]`. The lines out are the exit code with
//! no mutant, the mutants that infect the reply, and then the exit code with each of those.

use std::{
    collections::HashMap,
    panic::{AssertUnwindSafe, catch_unwind},
    path::Path,
    sync::atomic::Ordering::Relaxed,
};

use receipt_access::Workspace;
use receipt_record::{
    Home,
    switch::{ACTIVE, COMPARES, FUEL, start, watch},
};

use crate::{Verify, files::RootFiles, gather, reply, supersede, verify};

const PANICKED: u8 = 101;
/// A mutant that takes this many times the steps of the original is taken never to end.
const PATIENCE: usize = 1000;

pub fn serve(root: &Path, home: &Path) {
    start();
    let workspace = Workspace::open(Some(root), root, Home::new(home.into())).unwrap();
    let files = RootFiles::new(&workspace.root);
    std::panic::set_hook(Box::new(|_| {}));
    for line in std::io::stdin().lines() {
        let (text, ids, only_if_refused, compares): (String, Vec<usize>, bool, bool) =
            serde_json::from_str(&line.unwrap()).unwrap();
        COMPARES.store(compares, Relaxed);
        let ask = Verify { reply: Some(&text), ..Verify::default() };
        let exit = || verify(&workspace, &ask).map_or(2, |verification| verification.exit.code());
        let original = under(0, usize::MAX, exit).unwrap_or(PANICKED);
        println!("{original}");
        if original == PANICKED || original == 0 && only_if_refused {
            println!();
            continue;
        }

        // This is all that `verify` takes from the reader, and far quicker than the rest of it.
        let receipts = gather::gather(&workspace.home, &ask).receipts;
        let (exhibits, _) = supersede::exhibits(&receipts);
        let read = || format!("{:?}", (reply::cited(&text), reply::read(&text, &exhibits, &files)));
        FUEL.store(usize::MAX, Relaxed);
        let (reading, infected) = watch(&ids, read);
        let fuel = (usize::MAX - FUEL.load(Relaxed)).saturating_mul(PATIENCE);
        println!("{}", infected.iter().map(|id| format!("{id} ")).collect::<String>());
        let mut exits = HashMap::from([(reading, Some(original))]);
        for id in infected {
            let code = under(id, fuel, read).and_then(|reading| {
                *exits.entry(reading).or_insert_with(|| under(id, usize::MAX, exit))
            });
            println!("{}", code.unwrap_or(PANICKED));
        }
    }
}

/// What `work` gives with this mutant on, unless it panics.
fn under<T>(id: usize, fuel: usize, work: impl FnOnce() -> T) -> Option<T> {
    ACTIVE.store(id, Relaxed);
    FUEL.store(fuel, Relaxed);
    let value = catch_unwind(AssertUnwindSafe(work)).ok();
    ACTIVE.store(0, Relaxed);
    FUEL.store(usize::MAX, Relaxed);
    value
}
