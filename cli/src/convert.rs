//! `twinform convert`

use twinform_core::api::{self, ConvertRequest, Destination, InputOptions, Request, Shape};

use crate::arguments::Convert;
use crate::disk::Disk;
use crate::failure::Failure;
use crate::{output, report, session};

pub fn convert(arguments: Convert) -> Result<(), Failure> {
    let mut request = ConvertRequest {
        input: InputOptions { path: arguments.path, stack: arguments.stack, from: arguments.from },
        reading: arguments.reading.options()?,
        to: arguments.to,
        library: arguments.library,
        bindings: arguments.bindings,
        shape: arguments.shape,
        name: arguments.name,
        rename: arguments.rename,
        project: arguments.out.is_some(),
        include: arguments.include,
        destination: Destination::Unknown,
        is_piped: false,
        copies_variable_files: false,
        skips_round_trip: false,
    };
    let disk = Disk::open(request.paths_mut())?;
    let folder = arguments.out.as_deref().map(|folder| disk.locate_folder(folder)).transpose()?;
    request.is_piped = disk.is_piped();
    request.destination =
        folder.clone().map_or_else(|| Destination::Printed { disk_root: disk.root() }, Destination::Folder);

    let response = api::convert(&mut session::new(&arguments.reading.schema)?, &disk, &request)?;
    report::problems(&response.problems);
    // A reusable class is never read back, so there is nothing to say about its round trip.
    if response.round_trip_details.has_failed() || response.text.is_some() && request.shape == Shape::Stack {
        report::round_trip(&response.round_trip_details);
    }
    match (response.text.as_ref().filter(|_| !response.has_failed()), &folder) {
        (None, _) => Err(Failure::Input),
        (Some(text), None) => output::print(text),
        (Some(_), Some(folder)) => output::write_folder(&response.output, folder, arguments.force, &disk),
    }
}
