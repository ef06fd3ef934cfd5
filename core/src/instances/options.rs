//! What a caller tells the expander besides the configuration.

#[derive(Debug, Default, Clone, Copy)]
pub struct Options<'a> {
    pub purpose: Purpose,
    /// Paths in the workspace. These files override those that Terraform reads by default.
    pub variable_files: &'a [String],
    /// Names and values, as after `-var`. They override all files.
    pub variables: &'a [(String, String)],
    /// The name of Terraform's workspace, if it is not `default`.
    pub workspace: Option<&'a str>,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// Find the instances, and report whatever a first plan would refuse. Instances get no arguments.
    #[default]
    Check,
    /// Give the instances their arguments, so that two stacks can be compared.
    ///
    /// The stack is assumed to exist already. So a `count` that only an apply can know is not reported, and neither is
    /// a variable that fails its validation.
    Compare,
}
