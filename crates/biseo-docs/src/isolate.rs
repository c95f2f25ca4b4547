//! Keeps a parser's panic, and its need for stack, away from the caller.

use std::thread;

use crate::Error;

const THREAD: &str = "biseo-docs";
const STACK_BYTES: usize = 16 << 20;

pub fn run<T: Send>(parse: impl FnOnce() -> Result<T, Error> + Send) -> Result<T, Error> {
    thread::scope(|scope| {
        let builder = thread::Builder::new().name(THREAD.into()).stack_size(STACK_BYTES);
        let parser = builder.spawn_scoped(scope, parse).map_err(|_| Error::TooMuchContent)?;
        parser.join().unwrap_or(Err(Error::Damaged))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error() {
        assert_eq!(run::<()>(|| panic!("out of bounds")), Err(Error::Damaged));
    }
}
