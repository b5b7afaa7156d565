/// glibc's allocator grows each thread's heap a page at a time, and the other threads wait while it does. This one asks
/// Linux for huge pages, which spares a large check some 5,000 page faults.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    specwalk::run()
}
