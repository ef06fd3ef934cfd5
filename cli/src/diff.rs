//! `twinform diff`

use twinform_core::api::{self, DiffRequest, DiffResponse, DiffRow, Problem, counted};

use crate::arguments::Diff;
use crate::disk::{Disk, PIPE};
use crate::failure::Failure;
use crate::{output, report, session};

pub fn diff(arguments: Diff) -> Result<(), Failure> {
    if arguments.first == PIPE && arguments.second == PIPE {
        return Err(Failure::Call("only one side can be standard input".to_owned()));
    }
    let mut request = DiffRequest {
        first_path: arguments.first,
        second_path: arguments.second,
        stack: arguments.stack,
        reading: arguments.reading.options()?,
    };
    let [first_paths, second_paths] = request.paths_mut();
    let (first, second) = (Disk::open(first_paths)?, Disk::open(second_paths)?);
    let response = api::diff(&mut session::new(&arguments.reading.schema)?, [&first, &second], &request)?;
    report::problems(&response.problems);
    if !response.problems.iter().any(Problem::is_error) {
        output::print(&text(&response))?;
    }
    Failure::unless(response.same)
}

fn text(DiffResponse { differences, added_by_library, one_sided_files, .. }: &DiffResponse) -> String {
    let list = |rows: &[DiffRow]| String::from_iter(rows.iter().map(|row| report::difference(row) + "\n"));
    let mut text = match differences.len() {
        0 => "No differences.\n".to_owned(),
        count => format!("{}{}.\n", list(differences), counted(count, "difference")),
    };
    if !added_by_library.is_empty() {
        text +=
            &format!("\nThese are not counted, because the library adds them by itself:\n{}", list(added_by_library));
    }
    if !one_sided_files.is_empty() {
        text += &format!("\nThese files are not compared, because only one side has them:\n{}", list(one_sided_files));
    }
    text
}
