//! Instances of blue and green that may or may not be the same resources. Only the user can say.

pub struct Ambiguity {
    /// The positions are sorted.
    pub blue: Vec<usize>,
    pub green: Vec<usize>,
    pub cause: Cause,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    /// Several instances have equal arguments.
    Equal,
    /// Their arguments are similar, and no name tells them apart.
    Similar,
    /// Each has the address of one instance of the other side, and the arguments of another.
    Swapped,
    /// Their providers differ in this setting, which may or may not select another account.
    Place(&'static str),
    /// Blue's resource has a CloudFormation type that is not in the table.
    UnknownType,
    /// They are in the same block, whose `count` or `for_each` is known on only one side.
    UnknownKeys,
}
