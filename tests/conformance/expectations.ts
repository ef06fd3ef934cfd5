/**
 * The expected differences between a fixture and its stack, by the paths that the comparison reports.
 * Only fixtures whose plan is checked belong here, since the plan is what shows that nothing changes.
 */
export const REWORDED: Record<`applied/${string}`, string[]> = {
  // JSON has no order between written and dynamic blocks, so the written ones become dynamic too.
  "applied/dynamic-blocks": [
    "data.aws_iam_policy_document.mixed.dynamic.statement",
    "data.aws_iam_policy_document.mixed.statement",
  ],
  "applied/numbers": [
    // The parser rounds these numbers, which become text.
    "output.computed.value[5]",
    "resource.null_resource.converted.triggers.big",
    // A string keeps the digits, and the variable's type makes it a number again.
    "variable.big.default",
    "variable.limits.default.most",
  ],
  // The file above the module is copied into the stack's folder.
  "applied/referenced-files": ["output.all.value[1]"],
  // The parser misreads the fixture: it joins a "$" with the brace after it.
  "applied/strings": [
    "output.around_interpolations.value[2]",
    "output.around_interpolations.value[3]",
    "output.around_interpolations.value[10]",
    "output.around_interpolations_in_arguments.value[2]",
  ],
};
