/// glibc's allocator grows each thread's heap a page at a time, and the other threads wait while it does.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    specwalk::run()
}
