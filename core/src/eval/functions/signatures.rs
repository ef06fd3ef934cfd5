//! Every built-in function of Terraform and OpenTofu, with the number of arguments that it takes.
//!
//! The conformance suite compares this with `metadata functions -json`. That leaves out the bounds which a function
//! with a variadic parameter checks by itself, such as the three arguments of `lookup`.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

/// The upper bound for a function that takes any number of arguments.
pub const ANY_NUMBER: usize = usize::MAX;

const SIGNATURES: [(RangeInclusive<usize>, &str); 10] = [
    (0..=0, "plantimestamp timestamp uuid"),
    (0..=ANY_NUMBER, "merge"),
    (
        1..=1,
        "abs abspath alltrue anytrue base64decode base64encode base64gunzip base64gzip base64sha256 base64sha512 \
        basename can ceil chomp cidrnetmask compact csvdecode dirname distinct ephemeralasnull file filebase64 \
        filebase64sha256 filebase64sha512 fileexists filemd5 filesha1 filesha256 filesha512 flatten floor issensitive \
        jsondecode jsonencode keys length lower md5 nonsensitive one pathexpand reverse sensitive sha1 sha256 sha512 \
        signum sort strrev sum title tobool tolist tomap tonumber toset tostring transpose trimspace upper urldecode \
        urlencode values yamldecode yamlencode",
    ),
    (1..=2, "bcrypt"),
    (1..=3, "range"),
    (1..=ANY_NUMBER, "cidrsubnets coalesce coalescelist concat format formatlist max min setintersection setunion try"),
    (
        2..=2,
        "chunklist cidrcontains cidrhost contains convert element endswith fileset formatdate indent index log \
        parseint pow regex regexall rsadecrypt setsubtract split startswith strcontains templatefile templatestring \
        textdecodebase64 textencodebase64 timeadd timecmp trim trimprefix trimsuffix uuidv5 zipmap",
    ),
    (2..=3, "lookup"),
    (2..=ANY_NUMBER, "join setproduct"),
    (3..=3, "cidrsubnet matchkeys replace slice substr"),
];

pub fn function_names() -> impl Iterator<Item = &'static str> {
    signatures().map(|(name, _)| name)
}

/// The numbers of arguments that a function accepts, or `None` if there is no such function.
pub fn argument_counts(name: &str) -> Option<RangeInclusive<usize>> {
    static BY_NAME: LazyLock<BTreeMap<&str, RangeInclusive<usize>>> = LazyLock::new(|| signatures().collect());
    BY_NAME.get(name).cloned()
}

fn signatures() -> impl Iterator<Item = (&'static str, RangeInclusive<usize>)> {
    SIGNATURES.into_iter().flat_map(|(counts, names)| names.split(' ').map(move |name| (name, counts.clone())))
}
