fn main() -> std::process::ExitCode {
    minerbench::main()
}
