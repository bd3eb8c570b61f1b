// What a cause declares about itself, so that no code outside its theme has to list ids.

/**
 * Where things go wrong, in the order of ranking: among findings that are otherwise equal, the earlier stage is the
 * root cause. This mostly follows the life of a pod.
 */
export const STAGES = [
  // The API server would refuse the manifest. Only `check` reports this stage.
  'apply',
  // Something keeps the whole workload from moving.
  'namespace',
  'controller',
  'node',
  'surge',
  // The pod is not created, or not placed on a node.
  'pod-creation',
  'volume-binding',
  'scheduling',
  // Its containers do not start.
  'pod-cgroup',
  'volume-attach',
  'configuration',
  'volume-mount',
  'sandbox',
  'image-pull',
  'container-start',
  // Its containers run, but it is not available. A known reason for an exit ranks before the exit itself.
  'out-of-memory',
  'init-container-exit',
  'probe-kill',
  'container-exit',
  'eviction',
  'init-container-wait',
  'readiness',
  // It does not go away.
  'termination',
  // The pods alone do not explain it.
  'job',
  'owner',
  'unexplained',
  'canary',
  'hold',
  // It is about a Service, a node or another object that is not a workload.
  'subject',
] as const;

export type Stage = (typeof STAGES)[number];

/**
 * What may have brought a cause about:
 * - `template`: the pod template, so another revision may end it.
 * - `image`: the template's image, so only a revision with another image may end it.
 * - `claim`: a volume claim. Another revision may name another claim, but a StatefulSet's new pod keeps its claims.
 * - `strategy`: the way in which the controller replaces pods, which is the same for every revision.
 * - `cluster`: something outside the workload, which every revision would meet.
 */
export type CausedBy = 'template' | 'image' | 'claim' | 'strategy' | 'cluster';

export interface Traits {
  readonly stage: Stage;
  readonly causedBy: CausedBy;
  /** The workload's own spec is the thing to change, unless the rule names another culprit. */
  readonly culpritIsWorkload?: true;
  /** No change to the manifests of the workload or its release can help. */
  readonly isFixedOutsideManifests?: true;
  /** Kubernetes ends it without help, once the pod that held the resource has gone. */
  readonly passesByItself?: true;
  /** It ends a container's run, after which the kubelet starts the container again. */
  readonly restartsContainer?: true;
  /** It ends the whole pod, which its controller then replaces. */
  readonly endsPod?: true;
  /** A Job's next attempt may well succeed, so one such failure is not yet a fault. */
  readonly mayPassOnRetry?: true;
  /** It depends on the number of replicas, so it matters whether an autoscaler owns that number. */
  readonly aboutReplicaCount?: true;
  /** There is no room for the next pod. `check` replaces such a finding with its forecast of the whole rollout. */
  readonly aboutRoomForNextPod?: true;
  /** It matters more than an autoscaler's attempt to add a node for the pod. */
  readonly outranksScaleUp?: true;
  /**
   * Only a real pod shows it, and the next pod from the same template will show it too: either `always`, or unless
   * something around the pod changes, such as a setting, a credential or a dependency.
   */
  readonly repeatsInNewPods?: 'always' | 'unless-surroundings-change';
  /** It stops the whole rollout, even though the pods that it names are outdated. */
  readonly blocksWholeRollout?: true;
  /** An outdated pod blocks the rollout, which matters less than a fault that updated pods have too. */
  readonly ranksAfterUpdatedPods?: true;
  /** No kubelet is there to stop the pod, so deleting the pod does not remove it. */
  readonly podCannotBeStopped?: true;
  /** It counts even while the controller calls the rollout complete, as the pod is ready between failures. */
  readonly countsWhenComplete?: true;
  /** It follows from a CronJob's run being stuck, so the run's own cause ranks first. */
  readonly followsFromStuckRun?: true;
  /** It is why a Job is suspended, so it counts although the Job's other faults do not. */
  readonly explainsSuspension?: true;
  /** This hold keeps some pods on their revision, but lets the controller create others. */
  readonly holdsOnlySomePods?: true;
}

/** The causes of one theme, by id. Scripts match on the ids. Within a stage, the earlier cause ranks first. */
export type Causes = Readonly<Record<string, Traits>>;
