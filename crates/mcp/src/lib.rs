//! The verbs as MCP tools, over standard input and output; and the socket signer.

pub mod signer;

mod arguments;
mod call;
mod contracts;
mod input;
mod receipts;
mod shorten;
mod tool;
mod wording;

use std::path::PathBuf;
use std::sync::Arc;

use receipt_access::Cancel;
use receipt_base::{Code, Explain, Failure, escape};
use receipt_hosts::NAME;
use receipt_record::Home;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};

use tool::Tool;

const INSTRUCTIONS: &str = "Take every count, search result and quotation that you will report \
    from these tools, and write the receipt's id (r-…) beside it. Whoever reads your reply checks \
    them. A receipt goes stale when its files change, so measure last.";

/// Hosts start the server outside their sandbox, so it does no more than it was started to do.
pub struct Server {
    /// A real path.
    pub root: PathBuf,
    /// Where relative paths start.
    pub current: PathBuf,
    pub home: Home,
    pub signer: Option<PathBuf>,
    /// The contract of a call that names none, as it was inherited.
    pub contract: Option<String>,
    /// Offer `dispatch` and `accept` too.
    pub parent: bool,
    pub allow_run: bool,
    pub allow_fetch: bool,
}

impl Server {
    /// Serves until the client closes standard input.
    pub fn serve(self) -> Result<(), Failure> {
        let broken = |error: &dyn ToString| McpError::Transport(error.to_string());
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let runtime = runtime.map_err(|error| broken(&error))?;
        let tools = receipts::tools(&self).into_iter().chain(contracts::tools(&self));
        let handler = Handler { tools: tools.map(Arc::new).collect(), server: Arc::new(self) };
        let served = runtime.block_on(async {
            match handler.serve((input::answerable(), tokio::io::stdout())).await {
                Ok(running) => running.waiting().await.map(drop).map_err(|error| broken(&error)),
                Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
                Err(error) => Err(broken(&error)),
            }
        });
        if served.is_err() {
            // Dropping the runtime would wait for its read of standard input, which is still open.
            runtime.shutdown_background();
        }
        Ok(served?)
    }
}

struct Handler {
    server: Arc<Server>,
    tools: Vec<Arc<Tool>>,
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new(NAME, env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.tools.iter().map(|tool| tool.listing()).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let Some(tool) = self.tools.iter().find(|tool| tool.name == request.name) else {
            let offered: Vec<_> = self.tools.iter().map(|tool| tool.name).collect();
            let (asked, offered) = (escape::name(&request.name), offered.join(", "));
            let message = format!("there is no tool {asked}; this server has {offered}");
            return Err(ErrorData::invalid_params(message, None));
        };
        let (tool, server) = (Arc::clone(tool), Arc::clone(&self.server));
        let given = request.arguments.unwrap_or_default();
        let cancel =
            Cancel::new().map_err(|error| ErrorData::internal_error(error.to_string(), None))?;
        let scope = cancel.clone();
        let call = move || scope.scope(|| tool.call(&server, given)).map(shorten::for_a_model);
        // A thread that ends gives its stack back. The pool's threads stay, and would each keep one.
        let mut running = tokio::task::spawn_blocking(move || std::thread::spawn(call).join().ok());
        let called = match context.ct.run_until_cancelled(&mut running).await {
            Some(called) => called,
            None => {
                cancel.cancel();
                running.await
            }
        };
        let called = called.ok().flatten();
        // Claude Code shows a model the structured form alone, and Gemini the text alone.
        Ok(match called.unwrap_or_else(|| Err(McpError::Bug("the call panicked".into()).into())) {
            Ok(result) => CallToolResult::structured(result),
            Err(failure) => CallToolResult::structured_error(wording::error(&failure)),
        }
        .into())
    }
}

#[derive(Debug, thiserror::Error)]
enum McpError {
    #[error("the MCP connection failed: {}", escape::clip(.0, 300))]
    Transport(String),
    #[error("{fact}")]
    BadArgument { fact: String, mend: String },
    #[error("{} is not a worktree of this server's repository", .asked.display())]
    OtherRoot { asked: PathBuf, known: Vec<PathBuf> },
    #[error("this server fetches no page, since it was started without --allow-fetch")]
    NoFetching,
    #[error("receipt has a bug, and checked nothing: {0}")]
    Bug(String),
}

impl Explain for McpError {
    fn code(&self) -> Code {
        match self {
            Self::Transport(_) => Code::McpConnection,
            Self::BadArgument { .. } => Code::Usage,
            Self::OtherRoot { .. } => Code::OtherRoot,
            Self::NoFetching => Code::NotAllowed,
            Self::Bug(_) => Code::Internal,
        }
    }

    fn hint(&self) -> String {
        match self {
            Self::Transport(_) => "a host starts this command; see `receipt init --help`".into(),
            Self::BadArgument { mend, .. } => mend.clone(),
            Self::OtherRoot { known, .. } => {
                let known = escape::list(known.iter().map(|root| root.display()));
                format!("leave `root` out, or give one of: {known}")
            }
            Self::NoFetching => "save the page in the project, and quote that file".into(),
            Self::Bug(_) => "please report it, with the call".into(),
        }
    }
}
