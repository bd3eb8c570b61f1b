// The annotations of Kubernetes, kubectl and Helm that more than one part of the plugin reads.

/** Says why a revision was made. The controller copies it from the workload to the revision. */
export const CHANGE_CAUSE = 'kubernetes.io/change-cause';

/** The revision numbers that a ReplicaSet had before a rollback made it the newest again. */
export const FORMER_NUMBERS = 'deployment.kubernetes.io/revision-history';

/** The whole manifest, as `kubectl apply` last saw it. */
export const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

/** What `kubectl rollout restart` changes in a template. */
export const RESTARTED_AT = 'kubectl.kubernetes.io/restartedAt';

/** The release that installed an object. */
export const HELM_RELEASE_NAME = 'meta.helm.sh/release-name';
export const HELM_RELEASE_NAMESPACE = 'meta.helm.sh/release-namespace';

/** With the value `keep`, Helm does not delete the object. */
export const HELM_RESOURCE_POLICY = 'helm.sh/resource-policy';
