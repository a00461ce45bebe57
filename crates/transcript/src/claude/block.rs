//! One block of a Claude Code message: text, a call of a tool, or its result.

use std::borrow::Cow;

use serde::Deserialize;

use crate::text::Raw;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Block<'a> {
    #[serde(borrow)]
    pub r#type: Cow<'a, str>,
    #[serde(borrow)]
    pub text: Raw<'a>,
    #[serde(borrow, alias = "tool_use_id")]
    pub id: Cow<'a, str>,
    #[serde(borrow)]
    pub name: Cow<'a, str>,
    #[serde(borrow)]
    pub input: Raw<'a>,
    #[serde(borrow)]
    pub content: Raw<'a>,
    pub is_error: Option<bool>,
}
