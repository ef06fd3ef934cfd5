//! Converts before the whole worker has arrived. What is not called from here is left out of the first download.

use twinform_core::{Conversion, Needs, Supplier, Target, convert_alone, read};

use super::workspace::PageWorkspace;
use super::{Engine, options, report, unchecked};
use crate::downloads::Missing;
use crate::protocol::{Job, Request, Response};

impl Engine {
    pub fn answer_first(&mut self, request: Request, attachment: &[u8]) -> Response {
        match request {
            Request::Convert(job, view) | Request::Sketch(job, view) => {
                self.convert_first(&job, view).unwrap_or_else(Response::from)
            }
            Request::Store(change) => self.store(change, attachment),
            _ => Response::NeedsWhole,
        }
    }

    fn convert_first(&self, job: &Job, view: Target) -> Result<Response, Missing> {
        let workspace = PageWorkspace::new(job, &self.other_files);
        let input = read(&workspace, &job.folder, None);
        if input.is_pending() {
            return Ok(Response::NeedsWhole);
        }
        self.supplier().supply(input.bundled_schemas())?;
        let conversion = convert_alone(&workspace, &input, &self.downloads.schemas, &options(&job.settings, view));
        let needs = Needs { files: job.paths().map(|(file, _)| file).collect(), ..Needs::default() };
        Ok(conversion.map_or(Response::NeedsWhole, |it| unchecked(report(view, &input, Conversion { needs, ..it }))))
    }
}
