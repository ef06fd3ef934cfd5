//! The advice that many of the evaluator's messages share.

pub const JSON_ROUTE: &str = "Run the program's own synth, and convert the cdktf.out folder or its cdk.tf.json.";
