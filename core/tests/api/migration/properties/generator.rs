//! Makes a model of a stack, and derives green from it.

use fastrand::Rng;
use serde_json::{Value as Json, json};

use super::model::{Block, Object, Repetition, Stack};

/// A target group that another stack owns, and that serves today.
const OUTSIDE_POOL: &str = "arn:aws:elasticloadbalancing:us-east-1:123456789012:targetgroup/outside/1";

/// The numbers of the load balancer and of the zone, which all services use.
const BALANCER: usize = 0;
const ZONE: usize = 1;

struct Builder<'a> {
    stack: &'a mut Stack,
    rng: &'a mut Rng,
    service: usize,
}

impl Stack {
    pub fn random(rng: &mut Rng) -> Self {
        let mut stack = Self::default();
        let mut common = Builder { stack: &mut stack, rng, service: 0 };
        common.one("aws_lb", |_| json!({ "name": "edge" }));
        common.one("aws_route53_zone", |_| json!({ "name": "shop.example" }));
        (0..rng.usize(2..5)).for_each(|_| stack.add_service(rng));
        stack
    }

    /// Changes addresses, and nothing that runs.
    pub fn refactor(&mut self, rng: &mut Rng) {
        for (position, mut block) in std::mem::take(&mut self.blocks).into_iter().enumerate() {
            if rng.u8(..4) == 0 {
                block.name = format!("renamed{position}");
            }
            if rng.u8(..4) == 0 {
                block.module = random_module(rng, &self.objects[&block.members[0]]);
            }
            if rng.u8(..3) == 0 {
                block.repetition = random_repetition(rng, block.members.len());
            }
            if rng.u8(..3) == 0 {
                rng.shuffle(&mut block.members);
            }
            if block.members.len() > 1 && rng.u8(..6) == 0 {
                let (name, members) = (format!("split{position}"), block.members.split_off(block.members.len() - 1));
                self.blocks.push(Block { name, members, repetition: Repetition::Single, ..block.clone() });
            }
            self.blocks.push(block);
        }
    }

    /// Makes one change that may need a verdict or an answer.
    pub fn change(&mut self, rng: &mut Rng) {
        let of_services = Vec::from_iter(self.objects.iter().filter(|it| it.1.service > 0).map(|it| *it.0));
        let Some(number) = rng.choice(of_services) else { return self.add_service(rng) };
        let service = self.objects[&number].service;
        match rng.u8(..14) {
            0 => self.add_service(rng),
            1 => self.drop_where(|_, object| object.service == service),
            2 | 3 => self.drop_where(|other, _| other == number),
            4 | 5 => self.add_sibling(rng),
            6 => self.move_table(rng),
            7 | 8 => self.swap_addresses(rng),
            _ => {
                let resizable = Vec::from_iter(self.objects.values_mut().filter(|it| !edits(it).is_empty()));
                if let Some(object) = rng.choice(resizable) {
                    let (pointer, value) = rng.choice(edits(object)).unwrap();
                    *object.arguments.pointer_mut(pointer).unwrap() = value;
                }
            }
        }
    }

    fn add_service(&mut self, rng: &mut Rng) {
        let (kind, service) = (rng.u8(..6), self.next);
        let mut builder = Builder { stack: self, rng, service };
        match kind {
            0 | 1 => builder.machines(),
            2 => builder.scaling_group(),
            3 => builder.containers(),
            4 => builder.pods(),
            _ => builder.stores(),
        }
    }

    /// With all that refers to them.
    fn drop_where(&mut self, is_dropped: impl Fn(usize, &Object) -> bool) {
        self.objects.retain(|number, object| !is_dropped(*number, object));
        while let Some((&number, _)) =
            self.objects.iter().find(|(_, it)| it.references().iter().any(|other| !self.objects.contains_key(other)))
        {
            self.objects.remove(&number);
        }
        self.blocks.iter_mut().for_each(|block| block.members.retain(|it| self.objects.contains_key(it)));
        self.blocks.retain(|block| !block.members.is_empty());
    }

    /// One more machine, with its attachment, or one more store, at any place in its block.
    fn add_sibling(&mut self, rng: &mut Rng) {
        let has_siblings = |it: &Object| matches!(it.type_name, "aws_instance" | "aws_sqs_queue" | "aws_ebs_volume");
        let candidates = Vec::from_iter(self.objects.iter().filter(|it| has_siblings(it.1)).map(|it| *it.0));
        let Some(original) = rng.choice(candidates) else { return };
        let is_attachment = |it: &Object| it.type_name.ends_with("_attachment") && it.references().contains(&original);
        let attachments = self.objects.iter().filter(|it| is_attachment(it.1)).map(|it| *it.0);
        let new = self.next;
        for number in Vec::from_iter([original].into_iter().chain(attachments)) {
            let mut object = self.objects[&number].clone();
            let text = object.arguments.to_string().replace(&format!("@{original}."), &format!("@{new}."));
            object.arguments = text.replace(&format!("-{original}\""), &format!("-{new}\"")).parse().unwrap();
            let copy = self.insert(object);
            let block = self.blocks.iter_mut().find(|block| block.members.contains(&number)).unwrap();
            block.members.insert(rng.usize(..=block.members.len()), copy);
            if block.repetition == Repetition::Single {
                block.repetition = Repetition::Count;
            }
        }
    }

    fn swap_addresses(&mut self, rng: &mut Rng) {
        let first = |position: usize| &self.objects[&self.blocks[position].members[0]];
        let pairs = (0..self.blocks.len()).flat_map(|one| (0..one).map(move |other| [one, other]));
        let are_alike = |pair: &[usize; 2]| {
            let [one, other] = pair.map(first);
            one.type_name == other.type_name && one.is_west == other.is_west
        };
        if let Some(pair) = rng.choice(Vec::from_iter(pairs.filter(are_alike))) {
            let [one, other] = self.blocks.get_disjoint_mut(pair).unwrap();
            std::mem::swap(&mut one.name, &mut other.name);
            std::mem::swap(&mut one.module, &mut other.module);
        }
    }

    /// A table of the same name in the other region is another table, unless one of that name has been there.
    fn move_table(&mut self, rng: &mut Rng) {
        let can_move = |it: &Object| !it.is_west && it.name().is_some_and(|name| name.starts_with("table-"));
        let tables = Vec::from_iter(self.objects.iter().filter(|it| can_move(it.1)).map(|it| *it.0));
        let Some(old) = rng.choice(tables) else { return };
        let moved = Object { is_west: true, ..self.objects.remove(&old).unwrap() };
        let new = self.insert(moved);
        let block = self.blocks.iter_mut().find(|block| block.members == [old]).unwrap();
        (block.members, block.module) = (vec![new], None);
    }
}

/// The ways to change an object: each a JSON pointer into its arguments, with the new value.
fn edits(object: &Object) -> Vec<(&'static str, Json)> {
    match object.type_name {
        "aws_instance" => vec![("/instance_type", json!("t3.large")), ("/ami", json!("ami-new"))],
        "aws_launch_template" => vec![("/instance_type", json!("t3.large"))],
        "aws_autoscaling_group" => vec![("/max_size", json!(9))],
        "aws_ecs_service" => vec![("/desired_count", json!(9))],
        "aws_ecs_task_definition" => vec![("/cpu", json!("512"))],
        "aws_lb_listener" => vec![("/protocol", json!("HTTPS"))],
        "aws_security_group" => vec![("/revoke_rules_on_delete", json!(true))],
        "kubernetes_deployment_v1" => vec![("/spec/0/template/0/spec/0/container/0/image", json!("app:2"))],
        "aws_sqs_queue" => vec![("/delay_seconds", json!(9))],
        "aws_dynamodb_table" => vec![("/hash_key", json!("other"))],
        "aws_ebs_volume" => vec![("/size", json!(900)), ("/encrypted", json!(true))],
        "acme_ledger" => vec![("/shards", json!(9))],
        _ => Vec::new(),
    }
}

fn random_repetition(rng: &mut Rng, members: usize) -> Repetition {
    match rng.u8(..if members == 1 { 10 } else { 2 }) {
        0 => Repetition::Count,
        1 => Repetition::ForEach,
        _ => Repetition::Single,
    }
}

/// A module has one provider, so each region has its own.
fn random_module(rng: &mut Rng, object: &Object) -> Option<String> {
    let name = if object.is_west { "west" } else { rng.choice(["one", "two"]).unwrap() };
    (rng.u8(..4) > 0).then(|| name.to_owned())
}

impl Builder<'_> {
    fn machines(&mut self) {
        let group =
            self.one("aws_security_group", |n| json!({ "name": format!("sg-{n}"), "revoke_rules_on_delete": false }));
        self.one(
            "aws_vpc_security_group_ingress_rule",
            |_| json!({ "security_group_id": to(group, "id"), "ip_protocol": "-1", "cidr_ipv4": "10.0.0.0/8" }),
        );
        let (count, label) = (self.rng.usize(1..4), self.label());
        let machines = self.many("aws_instance", count, |n, _| {
            json!({
                "ami": "ami-old", "instance_type": "t3.small", "vpc_security_group_ids": [to(group, "id")],
                "tags": { label: format!("machine-{n}") },
            })
        });
        if self.rng.u8(..3) == 0 {
            self.one("aws_route53_record", |n| {
                json!({
                    "zone_id": to(ZONE, "zone_id"), "name": format!("r{n}.shop.example"), "type": "A", "ttl": 60,
                    "records": [to(machines[0], "private_ip")],
                })
            });
            return;
        }
        let pool = self.pool();
        self.many(
            "aws_lb_target_group_attachment",
            count,
            |_, index| json!({ "target_group_arn": pool, "target_id": to(machines[index], "id") }),
        );
    }

    fn scaling_group(&mut self) {
        let role = self.one("aws_iam_role", |n| json!({ "name": format!("role-{n}"), "assume_role_policy": "{}" }));
        let profile = self
            .one("aws_iam_instance_profile", |n| json!({ "name": format!("profile-{n}"), "role": to(role, "name") }));
        let template = self.one("aws_launch_template", |n| {
            json!({
                "name": format!("template-{n}"), "instance_type": "t3.small",
                "iam_instance_profile": [{ "arn": to(profile, "arn") }],
            })
        });
        let (pool, is_attached) = (self.pool(), self.rng.bool());
        let group = self.one("aws_autoscaling_group", |n| {
            json!({
                "name": format!("group-{n}"), "min_size": 1, "max_size": 2,
                "launch_template": [{ "id": to(template, "id") }],
                "target_group_arns": if is_attached { json!([]) } else { json!([pool]) },
            })
        });
        if is_attached {
            self.one(
                "aws_autoscaling_attachment",
                |_| json!({ "autoscaling_group_name": to(group, "name"), "lb_target_group_arn": pool }),
            );
        }
    }

    fn containers(&mut self) {
        self.one("aws_cloudwatch_log_group", |n| json!({ "name": format!("logs-{n}") }));
        let volumes = Vec::from_iter((self.rng.u8(..6) == 0).then(|| {
            let files = self.one("aws_efs_file_system", |n| json!({ "creation_token": format!("files-{n}") }));
            json!({ "name": "data", "efs_volume_configuration": [{ "file_system_id": to(files, "id") }] })
        }));
        let task = self.one("aws_ecs_task_definition", |n| {
            json!({ "family": format!("task-{n}"), "container_definitions": "[]", "cpu": "256", "volume": volumes })
        });
        let pools = Vec::from_iter(
            (0..self.rng.usize(1..3))
                .map(|_| json!({ "target_group_arn": self.pool(), "container_name": "app", "container_port": 80 })),
        );
        self.one("aws_ecs_service", |n| {
            json!({
                "name": format!("service-{n}"), "task_definition": to(task, "arn"), "desired_count": 2,
                "load_balancer": pools,
            })
        });
    }

    fn pods(&mut self) {
        let metadata = |n: usize| json!([{ "name": format!("object-{n}"), "namespace": "shop" }]);
        let volumes = Vec::from_iter((self.rng.u8(..4) == 0).then(|| {
            let claim = self.one("kubernetes_persistent_volume_claim_v1", |n| {
                let resources = json!([{ "requests": { "storage": "1Gi" } }]);
 json!({ "metadata": metadata(n), "spec": [{ "access_modes": ["ReadWriteOnce"], "resources": resources }] })
            });
            let name = if self.rng.bool() { to(claim, "metadata[0].name") } else { format!("object-{claim}") };
            json!({ "name": "data", "persistent_volume_claim": [{ "claim_name": name }] })
        }));
        let (labels, count) = (json!({ "app": format!("app-{}", self.service) }), self.rng.usize(1..3));
        self.many("kubernetes_deployment_v1", count, |n, _| {
            let pod = json!({ "container": [{ "name": "app", "image": "app:1" }], "volume": volumes });
            let template = json!({ "metadata": [{ "labels": labels }], "spec": [pod] });
            json!({ "metadata": metadata(n), "spec": [{ "selector": [{ "match_labels": labels }], "template": [template] }] })
        });
        self.one("kubernetes_service_v1", |n| json!({ "metadata": metadata(n), "spec": [{ "selector": labels }] }));
    }

    fn stores(&mut self) {
        let (count, label, service) = (self.rng.usize(1..4), self.label(), self.service);
        self.many("aws_sqs_queue", count, |n, _| json!({ "name": format!("queue-{n}"), "delay_seconds": 0 }));
        self.many("aws_ebs_volume", count, |n, _| {
            json!({ "availability_zone": "us-east-1a", "size": 10, "encrypted": false, "tags": { label: format!("disk-{n}") } })
        });
        let is_in_both_regions = self.rng.bool();
        let name = format!("{}-{service}", if is_in_both_regions { "both" } else { "table" });
        let table = |_| json!({ "name": name, "hash_key": "id" });
        self.one("aws_dynamodb_table", table);
        if is_in_both_regions {
            let west = self.one("aws_dynamodb_table", table);
            self.stack.objects.get_mut(&west).unwrap().is_west = true;
            self.stack.blocks.last_mut().unwrap().module = None;
        }
        let bucket = self.one("aws_s3_bucket", |n| json!({ "bucket": format!("bucket-{n}") }));
        self.one(
            "aws_s3_bucket_versioning",
            |_| json!({ "bucket": to(bucket, "id"), "versioning_configuration": [{ "status": "Enabled" }] }),
        );
        self.one("acme_ledger", |n| json!({ "title": format!("ledger-{n}"), "shards": 1 }));
    }

    /// The ARN of a target group: usually a new one behind a listener.
    fn pool(&mut self) -> String {
        if self.rng.u8(..10) == 0 {
            return OUTSIDE_POOL.to_owned();
        }
        let pool = self.one("aws_lb_target_group", |n| json!({ "name": format!("pool-{n}"), "port": 80 }));
        self.one("aws_lb_listener", |n| {
            json!({
                "load_balancer_arn": to(BALANCER, "arn"), "port": 8000 + n, "protocol": "HTTP",
                "default_action": [{ "type": "forward", "target_group_arn": to(pool, "arn") }],
            })
        });
        to(pool, "arn")
    }

    /// The tag that tells apart the objects that have no name. Only the first has a meaning that a planner can know.
    fn label(&mut self) -> &'static str {
        self.rng.choice(["Name", "Name", "Purpose"]).unwrap()
    }

    fn one(&mut self, type_name: &'static str, arguments: impl Fn(usize) -> Json) -> usize {
        self.many(type_name, 1, |number, _| arguments(number))[0]
    }

    /// Adds a block. `arguments` is given each object's number, and its position in the block.
    fn many(&mut self, type_name: &'static str, count: usize, arguments: impl Fn(usize, usize) -> Json) -> Vec<usize> {
        let members = Vec::from_iter((0..count).map(|index| {
            let arguments = arguments(self.stack.next, index);
            self.stack.insert(Object { type_name, service: self.service, is_west: false, arguments })
        }));
        let module = random_module(self.rng, &self.stack.objects[&members[0]]).filter(|_| self.rng.u8(..5) == 0);
        let (name, repetition) = (format!("b{}", members[0]), random_repetition(self.rng, count));
        self.stack.blocks.push(Block { module, name, repetition, members: members.clone() });
        members
    }
}

fn to(object: usize, attribute: &str) -> String {
    format!("@{object}.{attribute}")
}
