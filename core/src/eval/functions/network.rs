//! Functions on IP address ranges.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use super::arguments::{Arguments, Function};
use crate::eval::{EvalError, Result, SequenceKind, Value, invalid};

pub fn function(name: &str) -> Option<Function> {
    Some(match name {
        "cidrhost" => host,
        "cidrnetmask" => |call| match Network::parse(call.only()?)? {
            network @ Network { bits: 32, .. } => Ok(Value::text(network.address(!network.host_mask()).to_string())),
            _ => invalid("an IPv6 range has no netmask"),
        },
        "cidrsubnet" => subnet,
        "cidrsubnets" => subnets,
        "cidrcontains" => |call| {
            let [outer, inner] = call.exactly()?;
            let (outer, inner) = (Network::parse(outer)?, inner.to_text()?);
            let inner = Network::parse(&Value::text(match inner.contains('/') {
                true => inner.to_string(),
                false => format!("{inner}/{}", if inner.contains(':') { 128 } else { 32 }),
            }))?;
            if outer.bits == inner.bits {
                Ok(Value::Bool(outer.holds(inner)))
            } else {
                invalid("one address is IPv4 and the other is IPv6")
            }
        },
        _ => return None,
    })
}

pub fn ranges_overlap(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(|range| Network::parse(&Value::text(range)).ok());
    one.zip(other).is_some_and(|(one, other)| one.bits == other.bits && (one.holds(other) || other.holds(one)))
}

#[derive(Clone, Copy)]
struct Network {
    first: u128,
    length: u32,
    /// The number of bits in a whole address: 32 or 128.
    bits: u32,
}

fn host(arguments: &Arguments<'_>) -> Result<Value> {
    let [network, number] = arguments.exactly()?;
    let (network, number) = (Network::parse(network)?, number.to_integer()?);
    let offset =
        if number < 0 { network.host_mask().checked_sub(number.unsigned_abs() - 1) } else { Some(number as u128) };
    match offset.filter(|offset| *offset <= network.host_mask()) {
        Some(offset) => Ok(Value::text(network.address(network.first | offset).to_string())),
        None => invalid("the range has no host of this number"),
    }
}

fn subnet(arguments: &Arguments<'_>) -> Result<Value> {
    let [network, more_bits, number] = arguments.exactly()?;
    let network = Network::parse(network)?;
    let subnet = network.narrowed(more_bits)?;
    let offset = (number.to_count()? as u128).checked_mul(subnet.host_mask().saturating_add(1));
    match offset.filter(|offset| *offset <= network.host_mask()) {
        Some(offset) => Ok(Network { first: network.first | offset, ..subnet }.value()),
        None => invalid("the range has no subnet of this number"),
    }
}

fn subnets(arguments: &Arguments<'_>) -> Result<Value> {
    let (network, sizes) = arguments.first_and_rest()?;
    let network = Network::parse(network)?;
    let (mut free, mut subnets) = (Some(network.first), Vec::new());
    for more_bits in sizes {
        if !(1..=32).contains(&more_bits.to_count()?) {
            return invalid("a subnet must add from 1 to 32 bits");
        }
        let subnet = network.narrowed(more_bits)?;
        let first = free.and_then(|free| free.checked_next_multiple_of(subnet.host_mask() + 1));
        let Some(subnet) = first.map(|first| Network { first, ..subnet }).filter(|subnet| network.holds(*subnet))
        else {
            return invalid("the range has no room left");
        };
        free = (subnet.first | subnet.host_mask()).checked_add(1);
        subnets.push(subnet.value());
    }
    Ok(Value::sequence(SequenceKind::List, subnets))
}

impl Network {
    fn parse(value: &Value) -> Result<Self> {
        let text = value.to_text()?;
        let not_a_range = || EvalError::Invalid("this is not an address range".to_owned());
        let (address, length) = text.split_once('/').ok_or_else(not_a_range)?;
        let (first, bits) = match address.parse() {
            Ok(IpAddr::V4(address)) => (address.to_bits().into(), 32),
            Ok(IpAddr::V6(address)) if address.to_ipv4_mapped().is_none() => (address.to_bits(), 128),
            Ok(_) => return Err(EvalError::Unknown),
            // Some releases of Terraform accept leading zeros.
            Err(_) if address.split('.').any(|part| part.len() > 1 && part.starts_with('0')) => {
                return Err(EvalError::Unknown);
            }
            Err(_) => return Err(not_a_range()),
        };
        match length.parse().ok().filter(|parsed| *parsed <= bits && !length.starts_with('+')) {
            Some(length) => Ok(Self { first: first & !Self { first, length, bits }.host_mask(), length, bits }),
            None => Err(not_a_range()),
        }
    }

    fn host_mask(self) -> u128 {
        u128::MAX.unbounded_shr(128 - self.bits + self.length)
    }

    fn holds(self, inner: Self) -> bool {
        inner.length >= self.length && inner.first & !self.host_mask() == self.first
    }

    fn narrowed(self, more_bits: &Value) -> Result<Self> {
        match u32::try_from(more_bits.to_count()?).ok().filter(|more| *more <= self.bits - self.length) {
            Some(more) => Ok(Self { length: self.length + more, ..self }),
            None => invalid("the prefix would be longer than an address"),
        }
    }

    fn address(self, bits: u128) -> IpAddr {
        if self.bits == 32 { Ipv4Addr::from_bits(bits as u32).into() } else { Ipv6Addr::from_bits(bits).into() }
    }

    fn value(self) -> Value {
        Value::text(format!("{}/{}", self.address(self.first), self.length))
    }
}
