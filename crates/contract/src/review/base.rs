//! The commit that a review goes by.

use receipt_access::{
    Change, Root, changes_since,
    git::{GitError, ObjectId, Ref, Repository},
};
use receipt_base::{Code, Explain, Failure, escape};
use serde::Serialize;

#[derive(Clone, Serialize)]
pub struct Base {
    /// The revision that was given, or the branch that was found.
    pub name: String,
    /// Its merge base with `HEAD`.
    pub commit: ObjectId,
}

impl std::fmt::Display for Base {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.commit.to_string().starts_with(&self.name) {
            true => f.write_str(&self.commit.short()),
            false => write!(f, "{} ({})", escape::name(&self.name), self.commit.short()),
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum BadBase {
    #[error("there is no commit or branch {} here", escape::name(.name))]
    Unknown { name: String, near: Option<String>, is_shallow: bool },
    #[error("HEAD shares no history with {} here", escape::name(.name))]
    Unrelated { name: String, is_shallow: bool },
    #[error(
        "a merge or rebase is in progress, so the files are neither the base's nor the change's"
    )]
    Merging,
}

impl Explain for BadBase {
    fn code(&self) -> Code {
        match self {
            Self::Merging => Code::MergeInProgress,
            _ => Code::BadBase,
        }
    }

    fn hint(&self) -> String {
        match self {
            Self::Unknown { near: Some(near), .. } => {
                format!("did you mean {}?", escape::name(near))
            }
            Self::Unknown { is_shallow: true, .. } | Self::Unrelated { is_shallow: true, .. } => {
                SHALLOW.into()
            }
            Self::Unknown { .. } => {
                "`git branch -a` lists the branches; fetch it if it is not there".into()
            }
            Self::Unrelated { .. } => "pass the branch that this one was cut from as --base".into(),
            Self::Merging => "finish it or abort it; `git status` says how".into(),
        }
    }
}

pub const SHALLOW: &str = "this clone is shallow: fetch the base's branch with its history, as \
    `git fetch --unshallow origin +refs/heads/*:refs/remotes/origin/*` does";

impl Base {
    /// The merge base with `revision`, and how the root differs from it.
    pub fn since(root: &Root, revision: &str) -> Result<(ObjectId, Vec<Change>), Failure> {
        let commit = Self::find(&Repository::open(root.path())?, Some(revision))?.commit;
        Ok((commit, changes_since(root, &commit)?))
    }

    pub fn find(repository: &Repository, given: Option<&str>) -> Result<Self, Failure> {
        if repository.git_dir().join("MERGE_HEAD").exists() {
            return Err(BadBase::Merging.into());
        }
        let is_shallow = repository.is_shallow();
        let (head, candidates) = match given {
            Some(name) => {
                let mut objects = repository.objects()?;
                let head = objects.commit("HEAD")?.ok_or(GitError::NoCommit)?;
                let unknown = || BadBase::Unknown {
                    name: name.into(),
                    near: nearest(repository, name),
                    is_shallow,
                };
                (head, vec![(name.to_owned(), objects.commit(name)?.ok_or_else(unknown)?)])
            }
            None => by_default(repository)?,
        };
        let Some((first, _)) = candidates.first() else {
            return Ok(Self { name: "HEAD".into(), commit: head });
        };
        let tips: Vec<ObjectId> = candidates.iter().map(|(_, tip)| *tip).collect();
        let commit = repository.merge_base(&head, &tips)?;
        let commit =
            commit.ok_or_else(|| BadBase::Unrelated { name: first.clone(), is_shallow })?;
        let name =
            candidates.iter().find(|(_, tip)| *tip == commit).map_or(first, |(name, _)| name);
        Ok(Self { name: name.clone(), commit })
    }
}

/// `HEAD`, and the default branch; on that branch, or with none, the upstream. Either of the local
/// and the remote default may lag behind the other, so both are given.
fn by_default(repository: &Repository) -> Result<(ObjectId, Vec<(String, ObjectId)>), GitError> {
    let branches = repository.branches()?;
    let (current, (local, remote)) = (branches.current(), branches.default());
    let head = current.map_or_else(|| repository.head(), |current| Ok(current.tip))?;
    let is_on_it = current.zip(local).is_some_and(|(current, local)| current.name == local.name);
    let found = match is_on_it || local.or(remote).is_none() {
        true => [current.and_then(|current| branches.upstream(current)), None],
        false => [local, remote],
    };
    Ok((head, found.into_iter().flatten().map(|it: &Ref| (it.name.clone(), it.tip)).collect()))
}

/// The branch that may have been meant: one of a remote's with that name, or one a typo away.
fn nearest(repository: &Repository, typed: &str) -> Option<String> {
    let branches = repository.branches().ok()?;
    let typos = |branch: &Ref| match branch.name.strip_suffix(typed) {
        Some(remote) if branch.is_remote && remote.ends_with('/') => 0,
        _ => strsim::osa_distance(typed, &branch.name),
    };
    let nearest = branches.all().min_by_key(|branch| typos(branch))?;
    (typos(nearest) <= 2 && nearest.name != typed).then(|| nearest.name.clone())
}
