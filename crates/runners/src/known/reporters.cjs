// Loaded through NODE_OPTIONS before a test runner starts, to have it name every test.
"use strict";

const exhaustive = __filename.endsWith("exhaustive.cjs");
const main = (process.argv[1] ?? "").replace(/\\/g, "/");
const runner = /node_modules\/(?:.*\/)?_?(jest|vitest|mocha)(?:\.[cm]?js)?$/.exec(main)?.[1];
const given = (pattern) => process.argv.findIndex((word) => pattern.test(word));

if (runner && require("worker_threads").isMainThread) {
  // Programs that the tests start get the environment as it was.
  process.env.NODE_OPTIONS = process.env.NODE_OPTIONS.replace(`--require "${__filename}"`, "").trim();
  if (!process.env.NODE_OPTIONS) delete process.env.NODE_OPTIONS;

  const add = (option) => process.argv.splice([...process.argv, "--"].indexOf("--"), 0, option);

  if (exhaustive) {
    // Stopping at an old failure would hide a new one.
    const at = given(/^(-b|--bail(=.*)?)$/);
    if (at > 0) process.argv.splice(at, /^\d+$/.test(process.argv[at + 1]) ? 2 : 1);
    const { existsSync, realpathSync } = require("fs");
    const isYargs = () => existsSync(require("path").join(realpathSync(main), "../../lib/cli"));
    // These outrank a file of settings.
    if (runner === "jest") add("--bail=0");
    if (runner === "mocha" && existsSync(main) && isYargs()) add("--no-bail");
  }

  if (runner === "jest") {
    // Where it finds one of these, jest prints failures only.
    const agents = /^(AI_AGENT|AUGMENT_AGENT|CLAUDE_?CODE|CODEX_(SANDBOX|THREAD_ID)|CURSOR_AGENT|GEMINI_CLI|GOOSE_PROVIDER|OPENCODE|REPL_ID)$/;
    for (const name of Object.keys(process.env)) if (agents.test(name)) delete process.env[name];
    if (given(/^--(no-)?verbose/) < 0) add("--verbose");
  } else if (runner === "vitest") {
    if (given(/^--reporter|^(list|bench)$/) < 0) add("--reporter=verbose");
  } else {
    const at = given(/^(-R|--reporter)$/);
    if (at > 0 && /^(dot|min|progress|list|nyan|landing)$/.test(process.argv[at + 1])) process.argv[at + 1] = "spec";

    const exit = process.exit;
    process.exit = function () {
      const caller = new Error().stack?.split("\n")[2] ?? "node_modules";
      if (!/node_modules|node:/.test(caller)) process.once("exit", () => require("fs").writeSync(2, "\nmocha was ended by process.exit()\n"));
      return exit.apply(this, arguments);
    };

    // A failed test may leave a server open, and mocha would wait for it long after its verdict.
    process.on("newListener", (event, setStatus) => {
      if (!exhaustive || event !== "exit" || !/\bexit(Mocha)?Later\b/.test(new Error().stack)) return;
      setTimeout(() => {
        setStatus();
        if (process.exitCode) exit.call(process);
      }, 1000).unref();
    });
  }
}
