"""Moto on a free port of loopback, with some of its faults mended. It prints the port, and ends with its input.

After the line "fail" on its input, each new backup and snapshot fails, and after "complete" none does. It answers each.
"""

import copy
import logging
import sys
import uuid

from moto.cloudformation.exceptions import ValidationError
from moto.cloudformation.models import ChangeSet, CloudFormationBackend
from moto.cloudformation.parsing import ResourceMap, get_references_from_template
from moto.cloudformation.responses import CloudFormationResponse
from moto.dynamodb.models.table import Backup
from moto.ec2.models.elastic_block_store import Snapshot
from moto.rds.models import DBInstance
from moto.route53.exceptions import InvalidInput
from moto.route53.models import RecordSet, Route53Backend
from moto.route53.responses import Route53
from moto.server import ThreadedMotoServer

make_database = DBInstance.__init__
compare_templates = ResourceMap.build_resource_diff
delete_resource = ResourceMap._delete_resource
create_change_set = CloudFormationBackend.create_change_set
list_changes = ChangeSet.diff
backups = {"fail": False}

# A few of the properties that CloudFormation cannot change without replacing the resource.
REPLACING = {"ImageId", "BucketName", "QueueName", "TableName", "GroupName", "GroupDescription", "CidrBlock"}


def make_database_with_own_id(database, *arguments, **options):
    """Moto gives all databases one ID, by which the provider finds them."""
    make_database(database, *arguments, **options)
    database.dbi_resource_id = f"db-{uuid.uuid4().hex[:26].upper()}"


def failing_on_request(make, status):
    """The request for a backup is accepted, and only its status tells that it has failed."""

    def make_backup(backup, *arguments, **options):
        make(backup, *arguments, **options)
        if backups["fail"]:
            backup.status = status

    return make_backup


def without_pending_change(respond):
    """The provider sleeps before it asks whether a change is in effect. In moto each change is at once."""

    def respond_at_once(response):
        answer = respond(response)
        del answer.result["ChangeInfo"]
        return answer

    return respond_at_once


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


def delete_unless_retained(stack, resource, body):
    """Moto deletes a resource that an update removes, whatever its deletion policy."""
    if body.get("DeletionPolicy") != "Retain":
        delete_resource(stack, resource, body)


def create_change_set_as_aws(backend, stack_name, template, parameters, change_set_type, **options):
    """Moto takes no ARN for the stack, and keeps an SSM parameter's value in place of its name."""
    if change_set_type == "UPDATE":
        stack = backend.get_stack(stack_name)
        stack_name = stack.name
        for key, declared in stack.parse_template(template).get("Parameters", {}).items():
            if key in parameters and parameters[key] == stack.stack_parameters.get(key):
                parameters[key] = stack.parameters.get(key, str(declared.get("Default")))
    return create_change_set(
        backend, stack_name, template=template, parameters=parameters, change_set_type=change_set_type, **options
    )


def check_template_size(response, *_):
    """Moto takes a template of any size, and refuses at once a change set that AWS would create and call empty."""
    if len(response._get_param("TemplateBody", "").encode()) > 51_200:
        raise ValidationError(message="The template body must have a length of at most 51200.")


def list_changes_in_detail(change_set):
    """Moto does not say what changes or what becomes of a removed resource, and it resolves no parameter anew."""
    running = change_set.stack.resource_map
    if change_set.change_set_type != "UPDATE":
        return list_changes(change_set)
    coming = copy.copy(running)
    coming._template, coming.input_parameters = change_set.template_dict, change_set.parameters
    coming.resolved_parameters, coming._parsed_resources = {}, {}
    coming.load_parameters()
    moved = {key for key, value in coming.resolved_parameters.items() if running.resolved_parameters.get(key) != value}
    stack = change_set.stack
    old, new = stack.parse_template(stack.template)["Resources"], change_set.template_dict["Resources"]
    changes = []
    for name in sorted({*old, *new}):
        if name not in old:
            change = {"Action": "Add"}
        elif name not in new:
            change = {"Action": "Remove", "PolicyAction": old[name].get("DeletionPolicy", "Delete")}
        else:
            change = describe_modification(old[name], new[name], moved)
        if change:
            changes.append({**change, "LogicalResourceId": name, "ResourceType": new.get(name, old.get(name))["Type"]})
    return changes


def describe_modification(old, new, moved_parameters):
    attributes = ["DeletionPolicy", "UpdateReplacePolicy", "Metadata", "CreationPolicy", "UpdatePolicy"]
    targets = [{"Attribute": it, "RequiresRecreation": "Never"} for it in attributes if old.get(it) != new.get(it)]
    before, after = old.get("Properties", {}), new.get("Properties", {})
    for name in sorted({*before, *after}):
        if before.get(name) != after.get(name) or moved_parameters & {*get_references_from_template(after.get(name))}:
            recreation = "Always" if name in REPLACING else "Never"
            targets.append({"Attribute": "Properties", "Name": name, "RequiresRecreation": recreation})
    if not targets:
        return None
    return {
        "Action": "Modify",
        "Replacement": str(any(target["RequiresRecreation"] == "Always" for target in targets)),
        "Scope": sorted({target["Attribute"] for target in targets}),
        "Details": [{"Target": target, "Evaluation": "Static"} for target in targets],
    }


ResourceMap.build_resource_diff = compare_properties
ResourceMap._delete_resource = delete_unless_retained
CloudFormationBackend.create_change_set = create_change_set_as_aws
CloudFormationResponse._validate_different_update = check_template_size
ChangeSet.diff = list_changes_in_detail
DBInstance.__init__ = make_database_with_own_id
Backup.__init__ = failing_on_request(Backup.__init__, "DELETED")
Snapshot.__init__ = failing_on_request(Snapshot.__init__, "error")
Route53Backend.change_resource_record_sets = change_records
Route53.change_resource_record_sets = without_pending_change(Route53.change_resource_record_sets)
Route53.create_hosted_zone = without_pending_change(Route53.create_hosted_zone)
logging.getLogger("werkzeug").setLevel(logging.ERROR)
server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
server.start()
print(server.get_host_and_port()[1], flush=True)
for line in sys.stdin:
    backups["fail"] = line.strip() == "fail"
    print(line.strip(), flush=True)
