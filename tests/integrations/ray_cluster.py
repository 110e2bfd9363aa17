"""Runs two Ray nodes on loopback, prints their address, and stops them when its input ends."""

import sys

from ray._private.node import Node
from ray.cluster_utils import Cluster

# Even with the dashboard and usage statistics off, this process would ask the clouds' metadata
# services where it runs, and tell Ray's makers that statistics are off.
assert Node.start_api_server
Node.start_api_server = lambda *_, **__: None

SMALL = {"num_cpus": 1, "object_store_memory": 80 * 2**20, "node_ip_address": "127.0.0.1"}
cluster = Cluster()
try:
    cluster.add_node(**SMALL, include_dashboard=False, no_monitor=True, include_log_monitor=False)
    cluster.add_node(**SMALL)
    print(cluster.address, flush=True)  # noqa: T201
    sys.stdin.read()
finally:
    cluster.shutdown()
