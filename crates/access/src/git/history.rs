//! Branches, and how commits descend from one another.

use receipt_base::input;

use super::{command::Git, error::GitError, id::ObjectId};

/// Where no remote says which branch is the default, it is the first of these that exists.
const USUAL_DEFAULTS: [&str; 4] = ["main", "master", "trunk", "develop"];

#[derive(Clone, Debug)]
pub struct Ref {
    /// As it is typed: `main`, or `origin/main`.
    pub name: String,
    pub is_remote: bool,
    pub tip: ObjectId,
    is_checked_out: bool,
    /// The full name of its upstream or, for a remote's `HEAD`, of the branch that it stands for.
    points_to: String,
}

pub struct Branches(Vec<Ref>);

impl Branches {
    pub(super) fn read(git: &Git) -> Result<Self, GitError> {
        let format = "--format=%(objectname) %(refname) %(upstream)%(symref) %(HEAD)";
        let listing = git.output(&["for-each-ref", format, "refs/heads", "refs/remotes"])?;
        let parse = |line: &str| {
            let mut fields = line.split(' ');
            let (tip, (name, is_remote)) = (fields.next()?.parse().ok()?, shorten(fields.next()?)?);
            let (points_to, is_checked_out) = (fields.next()?.into(), line.ends_with('*'));
            Some(Ref { name: name.into(), is_remote, tip, is_checked_out, points_to })
        };
        Ok(Self(input::text(&listing).lines().filter_map(parse).collect()))
    }

    pub fn all(&self) -> impl Iterator<Item = &Ref> {
        self.0.iter().filter(|one| !one.name.ends_with("/HEAD"))
    }

    /// `None` where `HEAD` is detached, or has no commit.
    pub fn current(&self) -> Option<&Ref> {
        self.0.iter().find(|one| one.is_checked_out)
    }

    pub fn upstream(&self, branch: &Ref) -> Option<&Ref> {
        let (name, is_remote) = shorten(&branch.points_to)?;
        self.named(name, is_remote)
    }

    /// The default branch: the local one, and the remote's, as far as each exists.
    pub fn default(&self) -> (Option<&Ref>, Option<&Ref>) {
        let mut heads = self.0.iter().filter(|one| one.is_remote && one.name.ends_with("/HEAD"));
        let head = self.named("origin/HEAD", true).or_else(|| heads.next());
        if let Some(remote) = head.and_then(|head| self.upstream(head)) {
            let local = remote.name.split_once('/').and_then(|(_, name)| self.named(name, false));
            return (local, Some(remote));
        }
        let both = |name: &&str| {
            let local = self.named(name, false);
            let upstream = local.and_then(|local| self.upstream(local));
            (local, upstream.or_else(|| self.named(&format!("origin/{name}"), true)))
        };
        let mut usual = USUAL_DEFAULTS.iter().map(both);
        usual.find(|(local, remote)| local.or(*remote).is_some()).unwrap_or_default()
    }

    fn named(&self, name: &str, is_remote: bool) -> Option<&Ref> {
        self.0.iter().find(|one| one.name == name && one.is_remote == is_remote)
    }
}

fn shorten(full: &str) -> Option<(&str, bool)> {
    let local = full.strip_prefix("refs/heads/").map(|name| (name, false));
    local.or_else(|| Some((full.strip_prefix("refs/remotes/")?, true)))
}

pub(super) fn merge_base(
    git: &Git,
    one: &ObjectId,
    others: &[ObjectId],
) -> Result<Option<ObjectId>, GitError> {
    if others.is_empty() || others.contains(one) {
        return Ok(others.contains(one).then_some(*one));
    }
    let ids: Vec<String> = [one].into_iter().chain(others).map(ObjectId::to_string).collect();
    let arguments: Vec<&str> =
        ["merge-base"].into_iter().chain(ids.iter().map(|id| &**id)).collect();
    Ok(git.answer(&arguments)?.and_then(|id| id.parse().ok()))
}

pub(super) fn commits(
    git: &Git,
    tip: &ObjectId,
    without: &[ObjectId],
) -> Result<Vec<ObjectId>, GitError> {
    if without.contains(tip) {
        return Ok(Vec::new());
    }
    let ids: Vec<String> =
        [tip.to_string()].into_iter().chain(without.iter().map(|id| format!("^{id}"))).collect();
    let arguments: Vec<&str> = ["rev-list"].into_iter().chain(ids.iter().map(|id| &**id)).collect();
    Ok(input::text(&git.output(&arguments)?).lines().filter_map(|id| id.parse().ok()).collect())
}
