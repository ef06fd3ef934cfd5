//! Joins strings so that a string that is appended to again and again is not copied each time.
//!
//! A long string lies in a buffer that only grows. Its earlier values are the buffer's prefixes, and stay valid.

use appendvec::AppendStr;

use super::buffer::Buffer;
use super::state::Machine;
use super::value::Result;

/// A shorter string is not worth a buffer.
const LONG: usize = 256;

fn end_of(text: &str) -> usize {
    text.as_bytes().as_ptr_range().end.addr()
}

impl<'a> Machine<'a> {
    pub(super) fn concatenated(&self, start: &'a str, rest: &str) -> Result<'a, &'a str> {
        let length = start.len() + rest.len();
        self.fits_in_text(length)?;
        if rest.is_empty() {
            return Ok(start);
        }
        if start.len() < LONG {
            return Ok(self.keep([start, rest].concat()));
        }
        let mut joined = self.joined.0.borrow_mut();
        let buffer = match joined.remove(&end_of(start)) {
            Some(Some(buffer))
                if (start.len()..=buffer.capacity.saturating_sub(rest.len())).contains(&buffer.text.len()) =>
            {
                Some(buffer)
            }
            Some(_) => Some(self.buffer_with(start, 2 * length)?),
            None => None,
        };
        let in_buffer = buffer.and_then(|buffer| {
            let end = buffer.text.push_str(rest).end;
            buffer.text.try_index(end.checked_sub(length)?..end)
        });
        let whole = in_buffer.unwrap_or_else(|| self.keep([start, rest].concat()));
        joined.insert(end_of(whole), in_buffer.and(buffer));
        Ok(whole)
    }

    fn buffer_with(&self, start: &str, wanted: usize) -> Result<'a, &'a Buffer> {
        let capacity = wanted.next_power_of_two().min(crate::source::limits::CODE_TEXT_BYTES);
        self.has_room_for(capacity)?;
        self.heap.count(capacity);
        let buffer = self.store(Buffer { text: AppendStr::with_capacity(capacity), capacity });
        buffer.text.push_str(start);
        Ok(buffer)
    }
}
