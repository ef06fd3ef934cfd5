//! The lines that may hold a secret. The page lists them before the user shares a text.

use twinform_core::internals::secrecy::suspect_lines;

#[test]
fn exactly_the_lines_with_a_secret_are_listed() {
    for text in [
        "# x\npassword = \"hunter2\"",
        "db_pass = \"hunter\"\nuser = \"app\"\nadminPwd = 'hunter'\nPGPASSWORD = \"hunter\"\npassword_2 = \"hunter\"",
        "password = \"$hunterS3\"\ntoken = \"httphunter\"\nsecret = \"hunter2\"\nsecret_key = \"/Hunter2+hunter\"",
        "password = sensitive(\"hunter\")\nplain = sensitive(\"hunter\")\nnext = \"a\"",
        "password = coalesce(var.given, \"hunter\")\ntoken = lookup(var.all, \"ci\", \"hunter\")",
        "password = var.stage == \"prod\" ? var.given : \"hunter\"\npassword = var.a ? \"hunter\" : var.b",
        "password = \"${var.prefix}hunter2\"",
        "passwords = [\n  \"hunter\",\n  \"hunter\",\n]\nnames = [\"a\"]",
        "db_passwords = {\n  alice = \"hunter\"\n}",
        "variable \"db_password\" {\n  description = \"Of the database\"\n  default = \"hunter\"\n}",
        "variable \"a\" {\n  default = \"hunter\"\n  sensitive = true\n}\nvariable \"b\" {\n  default = \"open\"\n}",
        "variable \"a\" {\n  sensitive = true\n  default = {\n    name = \"hunter\"\n    b = [\"hunter\"]\n  }\n}",
        "variable \"a\" {\n  default = <<EOT\nhunter\nEOT\n  sensitive = true\n}",
        "variable \"pin\" {\n  default = 4711 # hunter\n  sensitive = true\n}",
        "{\"variable\": {\"a\": {\n\"default\": \"hunter\",\n\"sensitive\": true}}}",
        "new TerraformVariable(this, \"a\", {\n  default: \"hunter\",\n  sensitive: true,\n});",
        "TerraformVariable(\n    self,\n    \"a\",\n    default=\"hunter\",\n    sensitive=True,\n)",
        "TerraformVariable(self, \"api_token\", type=\"string\",\n    default=\"hunter\")",
        "password = <<-EOT\n  hunter\n  hunter\nEOT\nname = \"a\"",
        "a {\n user_data = <<EOT\n#!/bin/sh\nexport DB_PASSWORD=hunter\nmysql -u root -phunter\nls -l\n\
         login --password hunter\necho 'root:hunter' | chpasswd\nCREATE USER a IDENTIFIED BY 'hunter';\n\
         curl -H 'Authorization: Bearer hunter22'\ncurl -u me:hunter a\npassword: hunter\n\"token\": \"hunter\"\n\
         PASSWORD=$password\n- name: API_TOKEN\n  value: hunter\nEOT\n}",
        "const script = `\n  PASSWORD=hunter ./run\n`;\nconst password = `hunter`;",
        "script = \"\"\"\n  password: hunter\n\"\"\"",
        "const a = process.env.DB_PASSWORD ?? \"hunter\";\nconst b = process.env[\"API_TOKEN\"] || 'hunter';",
        "const dbPassword =\n  process.env.GIVEN ??\n  \"hunter\";\nconst password: string = \"hunter\";",
        "a = os.environ.get(\"DB_PASSWORD\", \"hunter\")\nb = os.getenv(\"DB_PASS\") or \"hunter\"",
        "os.environ[\"API_TOKEN\"] = \"hunter\"\ndb.add_override(\"password\", \"hunter\")",
        "new Db(this, 'db', {\n  masterPassword: 'hunter',\n  engine: 'mysql',\n});",
        "Db(\n    api_key=\"hunter\",\n)",
        "{\n\"size\":\"1\",\"client_secret\":\"hunter\"}",
        "name = \"DB_PASSWORD\"\nvalue = \"hunter\"",
        "env = [{\n value = \"hunter\"\n name = \"DB_PASSWORD\"\n}, {\n name = \"PORT\"\n value = \"5432\"\n}]",
        "A=b\r\nexport DB_PASSWORD=hunter\r\nTOKEN=hunter.a\r\n",
        "db:\n  password: hunter\n  host: a",
        "url = \"postgres://app:hunter@db/app\"\ncache = \"redis://:hunter@a\"",
        "a = \"Server=db;Password=hunter;\"\nb = \"{\\\"password\\\": \\\"hunter\\\"}\"\nc = \"https://a/?token=hunter\"",
        "# password = \"hunter\"\n# It's\na = \"xoxb-1234-5678-hunterhunter\"",
        "\n-----BEGIN RSA PRIVATE KEY----- hunter",
    ] {
        let lines = (1..).zip(text.lines()).filter(|(_, line)| line.contains("hunter"));
        assert_eq!(suspect_lines(text), Vec::from_iter(lines.map(|(number, _)| number)), "{text}");
    }
}

#[test]
fn references_and_names_are_not_secrets() {
    for text in [
        "password = var.db1\npassword = \"${var.x}\"\nkey = \"state\"\nurl = \"https://u:${var.p}@db\"",
        "password = var.all[\"db\"]\npassword = lookup(var.all, \"db\")\npassword = file(\"secret.txt\")",
        "token = \"$API_TOKEN\"\nsecret = \"db-login\"\npassword_length = \"24\"\nsecret_name = \"orders\"",
        "variable \"password\" {\n  description = \"The password: at least 8 letters\"\n  default = \"\"\n}",
        "output \"a\" {\n  value = random_password.a[\"b\"].result\n  sensitive = true\n}",
        "resource \"random_password\" \"db\" {\n  override_special = \"!#\"\n}",
        "ignore_changes = [\"password\", \"engine\"]\nok = var.password == \"\" || var.mode != \"plain\"",
        "const password = process.env[\"DB_PASSWORD\"];\nnew Db(this, \"db\", {\n  password: given,\n  name: \"a\",\n});",
        "class A:\n    password: str\nDb(self, \"db\", password=password, engine=\"mysql\")",
        "new TerraformOutput(this, \"password\", {\n  value: db.password,\n  description: \"Of the database\",\n});",
    ] {
        assert_eq!(suspect_lines(text), [0; 0], "{text}");
    }
}
