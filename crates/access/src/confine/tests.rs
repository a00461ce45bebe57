use std::fs;
use std::io::Write;
use std::net::TcpListener;

use receipt_record::Home;

use super::*;
use crate::{Ending, Program, ProgramError};

struct Place {
    _folder: TempDir,
    top: PathBuf,
    workspace: Workspace,
}

impl Place {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let top = folder.path().canonicalize().unwrap();
        for folder in ["root/.git", "data/home/secret", "beside", "data/home/copy", "data/home/via"]
        {
            fs::create_dir_all(top.join(folder)).unwrap();
        }
        for file in ["data/home/secret/key", "data/home/record", "root/file"] {
            fs::write(top.join(file), "text").unwrap();
        }
        std::os::unix::fs::symlink("data/home", top.join("shortcut")).unwrap();
        let home = Home::new(top.join("data/home"));
        let workspace = Workspace::open(Some(Path::new("root")), &top, home).unwrap();
        Self { _folder: folder, top, workspace }
    }

    /// One confinement for each means that works here.
    fn confinements(&self, strictness: Strictness) -> Vec<Confinement> {
        let mut tools = vec![Tool::best(&self.top).clone()];
        #[cfg(target_os = "linux")]
        if tools[0].means() == Means::Bubblewrap && landlock::works() {
            tools.push(Tool::Landlock);
        }
        if tools[0].means() == Means::None {
            let _ = writeln!(io::stderr(), "skipped: nothing can confine a program here");
            return Vec::new();
        }
        let confine = |tool| Confinement::by(tool, &self.workspace, strictness).unwrap();
        tools.into_iter().map(confine).collect()
    }

    #[track_caller]
    fn expect(&self, confinement: &Confinement, folder: &str, scripts: &[(&str, bool)]) {
        for (script, works) in scripts {
            let argv = ["bash", "-c", script].map(String::from);
            let (folder, env) = (self.top.join(folder), [("TOP", self.top.display().to_string())]);
            let program =
                Program { argv: &argv, folder: &folder, timeout: None, stdin: None, env: &env };
            let mut output = Vec::<u8>::new();
            let ending =
                program.run_confined(Some(confinement), &mut |_, bytes| output.extend(bytes));
            let (by, output) = (confinement.in_force(), String::from_utf8_lossy(&output));
            assert_eq!(ending.unwrap() == Ending::Exited(0), *works, "{by:?}: {script}: {output}");
        }
    }
}

const ALWAYS: [(&str, bool); 9] = [
    ("cat file && echo new >made && rm made && echo >/dev/null && rm $(mktemp)", true),
    ("cat $TOP/data/home/record", true),
    ("cat $TOP/data/home/secret/key", false),
    ("cat $TOP/shortcut/secret/key", false),
    ("echo >>$TOP/data/home/record", false),
    ("touch $TOP/data/home/new", false),
    ("touch $TOP/data/home/secret/new", false),
    ("ln $TOP/data/home/secret/key mine", false),
    ("mv $TOP/data $TOP/beside/moved --no-copy || mv $TOP/data $TOP/moved", false),
];

#[test]
fn a_confined_program_neither_reads_the_key_nor_writes_the_home() {
    let place = Place::new();
    for confinement in place.confinements(Strictness::Loose) {
        place.expect(&confinement, "root", &ALWAYS);
        place.expect(&confinement, "root", &[("touch $TOP/beside/file", true)]);
    }
}

#[test]
fn a_strictly_confined_program_writes_only_the_root_and_reaches_no_server() {
    let place = Place::new();
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let connect = format!("exec 3<>/dev/tcp/127.0.0.1/{}", server.local_addr().unwrap().port());
    for confinement in place.confinements(Strictness::Loose) {
        place.expect(&confinement, "root", &[(&connect, true)]);
    }
    for confinement in place.confinements(Strictness::Strict) {
        place.expect(&confinement, "root", &ALWAYS);
        // Seatbelt shares the machine's loopback.
        let reaches = confinement.in_force().by == Means::Seatbelt;
        place.expect(
            &confinement,
            "root",
            &[("touch $TOP/beside/file", false), (&connect, reaches)],
        );
    }
}

#[test]
fn a_program_in_a_copy_leaves_the_root_as_it_is() {
    for strictness in [Strictness::Loose, Strictness::Strict] {
        let place = Place::new();
        let (root, copy) = (place.top.join("root"), place.top.join("data/home/copy"));
        for confinement in place.confinements(strictness) {
            let confinement = confinement.in_copy(&copy, &place.top.join("data/home/via"));
            let scripts = [
                ("echo copy >file; echo other >$TOP/root/file; test -f file", true),
                ("cat $TOP/data/home/secret/key", false),
                ("cat $TOP/data/home/via/file", confinement.in_force().by == Means::Bubblewrap),
                ("echo other >$TOP/data/home/via/file", false),
            ];
            place.expect(&confinement, "data/home/copy", &scripts);
            assert_eq!(fs::read_to_string(root.join("file")).unwrap(), "text");
            fs::remove_file(copy.join("file")).unwrap();
        }
    }
}

#[test]
fn a_missing_program_is_not_taken_for_one_that_failed() {
    let place = Place::new();
    for confinement in place.confinements(Strictness::Loose) {
        let (argv, folder) = (["no-such-program".to_owned()], place.workspace.root.path());
        let program = Program { argv: &argv, folder, timeout: None, stdin: None, env: &[] };
        let ended = program.run_confined(Some(&confinement), &mut |_, _| {});
        assert!(matches!(ended, Err(ProgramError::CannotStart { .. })));
    }
}

#[test]
fn with_no_means_strict_confinement_is_refused() {
    let place = Place::new();
    assert!(Confinement::by(Tool::None, &place.workspace, Strictness::Strict).is_err());
    let loose = Confinement::by(Tool::None, &place.workspace, Strictness::Loose).unwrap();
    assert_eq!(loose.in_force(), Confined { by: Means::None, strict: false });
}

#[test]
fn a_seatbelt_profile_hides_the_key_last_and_spells_no_path() {
    let place = Place::new();
    let (profile, paths) = seatbelt::profile(&Rules::new(&place.workspace, true));
    let key = paths.iter().position(|path| path.ends_with("home/secret")).unwrap();
    let hides =
        profile.find(&format!("(deny file-read* file-write* (subpath (param \"P{key}\")))"));
    assert!(hides > profile.rfind("(allow") && !profile.contains(place.top.to_str().unwrap()));
}
