fn main() -> std::process::ExitCode {
    specwalk::run()
}
