"""Moto on a free port of loopback, with three of its faults mended. It prints the port, and ends with its input."""

import logging
import sys
import uuid

from moto.cloudformation.parsing import ResourceMap
from moto.rds.models import DBInstance
from moto.route53.exceptions import InvalidInput
from moto.route53.models import RecordSet, Route53Backend
from moto.server import ThreadedMotoServer

make_database = DBInstance.__init__
compare_templates = ResourceMap.build_resource_diff


def make_database_with_own_id(database, *arguments, **options):
    """Moto gives all databases one ID, by which the provider finds them."""
    make_database(database, *arguments, **options)
    database.dbi_resource_id = f"db-{uuid.uuid4().hex[:26].upper()}"


def change_records(backend, zone_id, changes):
    """A batch as Route 53 takes it: whole or not at all, and never leaving a simple record beside a weighted one."""
    zone = backend.get_hosted_zone(zone_id)
    records = {(record.name, record.type, record.set_identifier): record for record in zone.rrsets}
    for change in changes:
        fields = {**change["ResourceRecordSet"], "Name": change["ResourceRecordSet"]["Name"].rstrip(".") + "."}
        key = (fields["Name"], fields["Type"], fields.get("SetIdentifier"))
        if change["Action"] != "UPSERT" and (change["Action"] == "DELETE") != (key in records):
            raise InvalidInput(f"cannot {change['Action']} {key}")
        if change["Action"] == "DELETE":
            del records[key]
        else:
            values = [record["Value"] for record in fields.get("ResourceRecords", [])]
            records[key] = RecordSet({**fields, "ResourceRecords": values})
    if any(identifier and (name, kind, None) in records for name, kind, identifier in records):
        raise InvalidInput("a weighted record cannot stand beside a simple one")
    zone.rrsets = list(records.values())


def compare_properties(stack, template, parameters=None):
    """Moto replaces a resource when only its deletion policy changes."""
    names = compare_templates(stack, template, parameters)
    old, new = stack._resource_json_map, template["Resources"]
    modified = [name for name in names["Modify"] if old[name].get("Properties", {}) != new[name].get("Properties", {})]
    return {**names, "Modify": modified}


ResourceMap.build_resource_diff = compare_properties
DBInstance.__init__ = make_database_with_own_id
Route53Backend.change_resource_record_sets = change_records
logging.getLogger("werkzeug").setLevel(logging.ERROR)
server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
server.start()
print(server.get_host_and_port()[1], flush=True)
sys.stdin.read()
