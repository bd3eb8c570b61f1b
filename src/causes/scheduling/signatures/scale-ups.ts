// Why an autoscaler cannot add a node.
import { signatureTable } from '../../signature.ts';

export const SCALE_UP_SIGNATURES = signatureTable(() => [
  {
    id: 'scale-up-cloud-quota',
    pattern:
      /[Qq]uota.{0,20}exceeded|exceeding approved.{0,80}quota|QUOTA_EXCEEDED|VcpuLimitExceeded|MaxSpotInstanceCountExceeded/,
    meaning: 'The cloud account has reached a quota',
    fix: "Have the quota for that region raised (CPUs, GPUs, disks or addresses: the cloud's activity log says which), or use another machine family",
    causedBy: 'cluster',
    source: 'https://github.com/huggingface/Google-Cloud-Containers/issues/126',
    example:
      'Node scale up in zones us-central1-c associated with this pod failed: GCE quota exceeded. Pod is at risk of not being scheduled.',
    nearMiss: '1 max node group size reached',
  },
  {
    id: 'scale-up-no-machines',
    pattern:
      /out of resources|does not have enough resources available|RESOURCE_POOL_EXHAUSTED|InsufficientInstanceCapacity|AllocationFailed|SkuNotAvailable/,
    meaning: 'The cloud has no such machine to give in that zone',
    fix: 'Allow more machine types, zones or on-demand capacity in the node pool, or wait for capacity',
    causedBy: 'cluster',
    source: 'https://github.com/kubernetes/kubernetes/issues/55777',
    example:
      "The zone 'projects/kubernetes-scale/zones/us-east1-a' does not have enough resources available to fulfill the request.",
    nearMiss: '3 Insufficient cpu',
  },
  {
    id: 'scale-up-no-offering',
    pattern: /required offering/,
    meaning:
      'No machine is on offer that fits both the pod and the NodePool: their requirements leave none, or the cloud has run out of those that do',
    fix: "Compare the zone, instance types and capacity type in the message with the pod's selectors, its volumes' zones and the NodePool's subnets. If they agree, allow more of them",
    causedBy: 'cluster',
    source: 'https://github.com/aws/karpenter-provider-aws/issues/5239',
    example: 'no instance type met the scheduling requirements or had a required offering',
    nearMiss: 'no instance type has enough resources',
  },
  {
    id: 'scale-up-backing-off',
    pattern: /in backoff after failed scale-up/,
    meaning: 'An earlier attempt to add a node failed, and the autoscaler waits before the next',
    fix: "Find that failure in the ConfigMap kube-system/cluster-autoscaler-status or the node group's activity in the cloud: a quota, no capacity, no free addresses, or nodes that do not join",
    causedBy: 'cluster',
    source: 'https://github.com/2i2c-org/infrastructure/issues/2185',
    example: "pod didn't trigger scale-up: 1 in backoff after failed scale-up",
    nearMiss: 'pod triggered scale-up',
  },
  {
    id: 'scale-up-at-limit',
    pattern:
      /max node group size reached|max cluster .{0,60}limit reached|max total nodes|exceed limits for|limits have been exhausted/,
    meaning: 'The autoscaler is at a limit that was set for it',
    fix: "Raise the node group's maximum size, or the limits of the NodePool or the cluster",
    causedBy: 'cluster',
    source: 'https://github.com/kubernetes-sigs/karpenter/issues/2123',
    example: 'all available instance types exceed limits for nodepool: "stable-multi-az-xxlarge"',
    nearMiss: 'did not tolerate kaas.acquia.io/pool=jobs:NoSchedule',
  },
]);
