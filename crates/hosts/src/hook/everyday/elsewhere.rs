//! Files outside the project that an agent came across, such as a library's in a traceback. It may
//! speak of them by a short path, which the project then lacks.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use receipt_base::input;
use receipt_claims::Says;
use regex::bytes::Regex;

/// Whether `transcript` names a file that is there, outside `root`, and could be the one meant.
/// This reads all of it, so it is for a claim that would otherwise be refuted.
pub(super) fn may_be_meant(says: &Says, transcript: &Path, root: &Path) -> bool {
    let (Says::FileLine { path, .. }
    | Says::Located(path)
    | Says::Edited(path)
    | Says::Created(path)
    | Says::Wrote(path)) = says
    else {
        return false;
    };
    let whole = Regex::new(&format!(r#"/(?:[^\s"'`\\:=]*/)?{}"#, regex::escape(path)));
    let (Ok(whole), Ok(file), false) = (whole, File::open(transcript), root.join(path).exists())
    else {
        return false;
    };
    let is_elsewhere = |found: &Path| !found.starts_with(root) && found.is_file();
    BufReader::new(file).split(b'\n').map_while(Result::ok).any(|line| {
        whole.find_iter(&line).any(|it| is_elsewhere(Path::new(&*input::text(it.as_bytes()))))
    })
}
