//! Lists the classes, structs and properties that the core expects of the bindings for a file of `assets/schemas/`.

use std::error::Error;
use std::io::{self, BufWriter, Write};

use twinform_core::internals::schema::{Field, Fields, Property, Provider, naming};

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("usage: binding_names FILE")?;
    let provider = Provider::from_compact(&std::fs::read(path)?)?;
    let mut out = BufWriter::new(io::stdout().lock());
    for binding in provider.resources.iter().map(|(.., binding)| binding).chain([&provider.configuration]) {
        let class = format!("class {}", binding.class);
        writeln!(out, "{} {class}", binding.module)?;
        list_properties(&mut out, &binding.module, &class, &binding.struct_prefix, &binding.fields)?;
    }
    Ok(out.flush()?)
}

fn list_properties(out: &mut impl Write, module: &str, owner: &str, path: &str, fields: &Fields) -> io::Result<()> {
    for field in fields.iter().filter(|field| field.is_settable_in_code()) {
        let Field { name, struct_name, fields, property, .. } = field;
        writeln!(out, "{module} {owner}.{}", naming::property(name))?;
        if *property != Property::Untyped {
            let path = format!("{path}_{}", naming::snake_case(name));
            let owner = format!("struct {}", naming::struct_class(&path, struct_name));
            list_properties(out, module, &owner, &path, fields)?;
        }
    }
    Ok(())
}
