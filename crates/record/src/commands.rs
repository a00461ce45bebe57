//! A check's command may hold a secret, which is masked when the contract is signed. The whole
//! command is kept beside the keys, where no export and no confined program reaches it.

use receipt_base::{Id, input, secrets};

use crate::{Authentic, Contract, Home, Keyring, StoreError, Terms, durable, store::commands_file};

impl Home {
    /// Keeps the commands of `terms` for the contract `id`, if signing masks any. It comes before the contract.
    pub fn keep_commands(&self, id: Id, terms: &Terms) -> Result<(), StoreError> {
        let commands = terms.commands();
        if commands.iter().all(|argv| secrets::mask_command(argv) == *argv) {
            return Ok(());
        }
        let json = serde_json::json!(commands).to_string();
        durable::replace(&commands_file(self.path(), id), json.as_bytes())
            .map_err(|error| StoreError::Unwritable(self.path().into(), error.kind().into()))
    }

    /// A contract, with its commands as they are to be run.
    pub fn open_to_judge(
        &self,
        id: Id,
        keyring: &Keyring,
    ) -> Result<Authentic<Contract>, StoreError> {
        let kept =
            input::read(&commands_file(self.path(), id), input::ENVELOPE).unwrap_or_default();
        let commands: Vec<Vec<String>> = serde_json::from_slice(&kept).unwrap_or_default();
        Ok(self.store().open::<Contract>(id, keyring)?.unmasked(&commands))
    }
}

impl Terms {
    pub fn commands(&self) -> Vec<Vec<String>> {
        self.checks.iter().map(|check| check.argv.clone()).collect()
    }
}

impl Authentic<Contract> {
    /// Fills in the masks of the signed commands from `commands`. All else of them stays as signed.
    pub fn unmasked(mut self, commands: &[Vec<String>]) -> Self {
        for (check, whole) in self.predicate_mut().terms.checks.iter_mut().zip(commands) {
            for (signed, word) in check.argv.iter_mut().zip(whole) {
                if let Some(hidden) = secrets::hidden_by(signed, word) {
                    secrets::learn(hidden.into_iter().map(|value| ("secret", value)));
                    signed.clone_from(word);
                }
            }
        }
        self
    }
}
