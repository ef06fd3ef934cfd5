use super::*;

const MODULE: &str = r#"
variable "region" {}
locals {
  script = <<-END
    trap = "{" ${var.region}
  END
  tags   = { owner = "a \" } b" } # {
}
resource "aws_instance" "web" { ami = "x" }
data "aws_ami" "ubuntu" {}
"#;

fn schemas() -> Schemas {
    let mut schemas = Schemas::default();
    assert_eq!(schemas.add_bundled(twinform_assets::schema("aws").unwrap()), Ok(()));
    schemas
}

fn offered(typed: &str, schemas: &Schemas) -> Vec<String> {
    let before = format!("{MODULE}{typed}");
    suggest(&before, &[&before], schemas).iter().map(|found| format!("{}: {}", found.name, found.detail)).collect()
}

#[test]
fn each_place_offers_what_fits_there() {
    let schemas = schemas();
    let server = "resource \"aws_instance\" \"db\" {\n";
    for (typed, wanted, unwanted) in [
        ("reso".to_owned(), "resource: block", "ami"),
        ("resource \"aws_s3".to_owned(), "aws_s3_bucket: resource of hashicorp/aws", "aws_caller_identity"),
        (format!("{server}  inst"), "instance_type: string, optional", "arn"),
        (format!("{server}  root_block_device {{\n vol"), "volume_size: number, optional", "count"),
        (format!("{server}  root_block_device {{}}\n"), "count: built in", "volume_size"),
        (format!("{server}dynamic \"ebs_block_device\" {{\ncontent {{\n"), "device_name: string, required", "ami"),
        (format!("{server}  ami = data.aws_ami."), "ubuntu: data source", "web"),
        (format!("{server}  ami = \"x-${{local.t"), "tags: local value", "trap"),
        (format!("{server}  ami = f(1,\n aws_instance.web[count.index].pr"), "arn: string, read-only", "index"),
        (format!("{server}  ami = \"open\n  tags = v"), "var: variable", "ami"),
    ] {
        for typed in [typed.replace('\n', "\r\n"), typed] {
            let all = offered(&typed, &schemas);
            assert!(all.iter().any(|line| line == wanted), "{typed}: {all:?}");
            assert!(!all.iter().any(|line| line.starts_with(&format!("{unwanted}:"))), "{typed}");
        }
    }
}

#[test]
fn text_and_own_names_get_nothing() {
    for typed in ["# var.", "/* var.", "locals {\n a = \"var.", "locals {\n a = <<X\nvar.", "resource \"aws_vpc\" \"ma"]
    {
        assert_eq!(offered(typed, &Schemas::default()), [""; 0], "{typed}");
    }
}

#[test]
fn text_that_is_cut_anywhere_declares_only_what_the_whole_does() {
    let whole = Outline::of(MODULE).declared;
    assert_eq!(whole.len(), 6);
    for (head, _) in (0..MODULE.len()).filter_map(|end| MODULE.split_at_checked(end)) {
        assert!(whole.starts_with(&Outline::of(head).declared), "{head}");
    }
}
