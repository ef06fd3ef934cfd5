//! `twinform graph`

use twinform_core::api::{self, GraphRequest, Problem, Request};

use crate::arguments::Graph;
use crate::disk::Disk;
use crate::failure::Failure;
use crate::{output, report, session};

pub fn graph(arguments: Graph) -> Result<(), Failure> {
    let evaluation = arguments.evaluation;
    let mut request = GraphRequest {
        input: evaluation.input(arguments.path),
        reading: evaluation.reading.options()?,
        variables: evaluation.variables(),
        format: arguments.format,
        plan: arguments.plan,
        instances: arguments.instances,
        values: arguments.values,
        all_edges: arguments.all_edges,
        show_keys: arguments.show_keys,
        fold: arguments.fold,
        focus: arguments.focus,
        flow: arguments.flow,
        parallelism: Some(arguments.parallelism),
    };
    let disk = Disk::open(request.paths_mut())?;
    let response = api::graph(&mut session::new(&evaluation.reading.schema)?, &disk, &request)?;
    report::problems(&response.problems);
    output::print(&response.text.ok_or(Failure::Input)?)?;
    Failure::unless(!response.problems.iter().any(Problem::is_error))
}
