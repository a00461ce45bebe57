//! The run-time switch. It is added to `receipt-record` in the copy that holds the mutants.
//!
//! A mutant *infects* a run if the run would compute some other value with it. Where that cannot be
//! asked safely, to reach it is taken to infect.

use std::{
    cell::Cell,
    collections::HashMap,
    fs,
    io::Write,
    ops::Deref,
    panic,
    sync::{
        LazyLock, Mutex, Once, OnceLock,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    },
};

const LIMIT: usize = 16384;

/// The mutant that is on, or 0.
pub static ACTIVE: AtomicUsize = AtomicUsize::new(0);
/// How many switches may yet be passed before that is taken for an endless loop.
pub static FUEL: AtomicUsize = AtomicUsize::new(0);
/// Whether to compare values, or only to note what is reached.
pub static COMPARES: AtomicBool = AtomicBool::new(true);
/// The mutants that are being watched and have not yet infected the run.
static WATCHED: [AtomicBool; LIMIT] = [const { AtomicBool::new(false) }; LIMIT];
static LOGS: AtomicBool = AtomicBool::new(false);

thread_local!(static COMPARING: Cell<bool> = const { Cell::new(false) });

/// The one of `ids` that is on, or 0.
#[inline(always)]
pub fn among<const N: usize>(ids: [usize; N]) -> usize {
    match FUEL.load(Relaxed) {
        0 => start(),
        fuel => FUEL.store(fuel - 1, Relaxed),
    }
    let active = ACTIVE.load(Relaxed);
    if ids.iter().any(|id| *id == active) { active } else { 0 }
}

/// Reads the mode from a file, since some tests clear the environment. No two share a `/tmp`.
#[cold]
pub fn start() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let mode = fs::read_to_string("/tmp/.mutant").unwrap_or_default();
        ACTIVE.store(mode.parse().unwrap_or(0), Relaxed);
        if mode == "compare" || mode == "reach" {
            COMPARES.store(mode == "compare", Relaxed);
            WATCHED.iter().chain([&LOGS]).for_each(|flag| flag.store(true, Relaxed));
            let report = panic::take_hook();
            panic::set_hook(Box::new(move |info| {
                if !COMPARING.get() {
                    report(info)
                }
            }));
        }
        FUEL.store(usize::MAX, Relaxed);
    });
    assert!(FUEL.load(Relaxed) > 0, "endless loop");
}

#[inline(always)]
pub fn infect(id: usize) {
    if WATCHED[id].load(Relaxed) {
        infect_unless(id, &|| false)
    }
}

/// `mutated` is `Fn`, so the compiler refuses one that would move or change a local.
#[inline(always)]
pub fn compare<T: PartialEq>(id: usize, original: &T, mutated: &dyn Fn() -> T) {
    if WATCHED[id].load(Relaxed) {
        infect_unless(id, &|| mutated() == *original)
    }
}

#[cold]
#[inline(never)]
fn infect_unless(id: usize, is_same: &dyn Fn() -> bool) {
    if COMPARING.replace(true) {
        return;
    }
    let is_same = COMPARES.load(Relaxed)
        && panic::catch_unwind(panic::AssertUnwindSafe(is_same)).unwrap_or(false);
    COMPARING.set(false);
    if !is_same && WATCHED[id].swap(false, Relaxed) && LOGS.load(Relaxed) {
        let log = fs::File::options().create(true).append(true).open("/tmp/.infected");
        let _ = log.and_then(|mut log| log.write_all(format!("{id}\n").as_bytes()));
    }
}

/// Runs `work` unmutated, and gives those of `ids` that infect it.
pub fn watch<T>(ids: &[usize], work: impl FnOnce() -> T) -> (T, Vec<usize>) {
    let (active, comparing) = (ACTIVE.swap(0, Relaxed), COMPARING.replace(false));
    let before: Vec<bool> = ids.iter().map(|id| WATCHED[*id].swap(true, Relaxed)).collect();
    let value = work();
    let infected = ids.iter().zip(before).filter(|(id, was)| !WATCHED[**id].swap(*was, Relaxed));
    let infected = infected.map(|(id, _)| *id).collect();
    ACTIVE.store(active, Relaxed);
    COMPARING.set(comparing);
    (value, infected)
}

/// Stands in for `LazyLock`, which would keep one mutant's value for all the others of a process.
pub struct Lazy<T: 'static> {
    make: fn() -> T,
    original: OnceLock<(T, Vec<usize>)>,
    mutated: LazyLock<Mutex<HashMap<usize, &'static T>>>,
}

impl<T> Lazy<T> {
    pub const fn new(make: fn() -> T) -> Self {
        Self { make, original: OnceLock::new(), mutated: LazyLock::new(Mutex::default) }
    }
}

impl<T> Deref for Lazy<T> {
    type Target = T;

    fn deref(&self) -> &T {
        start();
        let (original, infected) =
            self.original.get_or_init(|| watch(&Vec::from_iter(1..LIMIT), self.make));
        infected.iter().copied().for_each(infect);
        let id = ACTIVE.load(Relaxed);
        if !infected.contains(&id) {
            return original;
        }
        let mut mutated = self.mutated.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        *mutated.entry(id).or_insert_with(|| Box::leak(Box::new((self.make)())))
    }
}
