//! The `reproduce-tables` command.

fn main() -> std::process::ExitCode {
    plyscope_experiments::run(std::env::args_os(), plyscope_commit::COMMIT).into()
}
