fn main() -> std::process::ExitCode {
    receipt_cli::main()
}
