// Who else writes an object, and so would undo a patch.
import type { AnyObject, Ref } from '../kube/api.ts';
import { controllerOf } from '../kube/objects.ts';
import { kindOf, workloadKindOf } from '../kube/resources.ts';
import { type ReleaseRef, releaseRefOf } from './helm.ts';

export interface Manager {
  readonly tool: 'operator' | 'Argo CD' | 'Flux' | 'Helm';
  /** Such as `Helm release shop`. */
  readonly title: string;
  /** The kind of the operator's or Flux's resource, such as `Kustomization`. */
  readonly kind?: string;
  /** Of the release, application or resource, where the object's marks give them. */
  readonly name?: string;
  readonly namespace?: string;
  /** An operator's resource. */
  readonly resource?: Ref;
}

function operatorOf(object: AnyObject): Manager | undefined {
  const { ownerReferences = [], namespace } = object.metadata;
  // Some operators own their workloads without marking the reference as the controller.
  const owner = controllerOf(object) ?? ownerReferences.find(({ apiVersion }) => apiVersion?.includes('.'));
  if (!owner || workloadKindOf(owner) || owner.kind === 'Node') return undefined;
  const { kind, name } = owner;
  return {
    tool: 'operator',
    title: `the operator of ${kind} ${name}`,
    kind,
    name,
    namespace,
    resource: { kind: kindOf(owner), namespace, name },
  };
}

/** The tracking id is `APP:GROUP/KIND:NAMESPACE/NAME`. Argo CD ignores one that was copied from another object. */
function trackingApplication({ kind, metadata }: AnyObject): string | undefined {
  const [application, type, place] = metadata.annotations?.['argocd.argoproj.io/tracking-id']?.split(':') ?? [];
  const namesThisObject = type?.endsWith(`/${kind.split('.')[0]}`) && place?.endsWith(`/${metadata.name}`);
  return namesThisObject ? application : undefined;
}

function argoCdOf(object: AnyObject): Manager | undefined {
  const { labels = {}, managedFields = [] } = object.metadata;
  const wroteIt = managedFields.some(({ manager }) => manager?.startsWith('argocd'));
  // Helm charts set app.kubernetes.io/instance too, so it names an application only if Argo CD wrote the object.
  const application =
    trackingApplication(object) ??
    labels['argocd.argoproj.io/instance'] ??
    (wroteIt ? labels['app.kubernetes.io/instance'] : undefined);
  if (!application) return wroteIt ? { tool: 'Argo CD', title: 'Argo CD' } : undefined;
  // An application outside Argo CD's own namespace is written `NAMESPACE_NAME`.
  const [name, namespace] = application.split('_').reverse();
  return { tool: 'Argo CD', title: `Argo CD application ${name}`, name, namespace };
}

function fluxOf({ metadata: { labels = {} } }: AnyObject, kind: string, group: string): Manager | undefined {
  const [name, namespace] = [labels[`${group}/name`], labels[`${group}/namespace`]];
  return name ? { tool: 'Flux', title: `Flux ${kind} ${name}`, kind, name, namespace } : undefined;
}

function helmOf(object: AnyObject): Manager | undefined {
  const release = releaseRefOf(object);
  if (release) return { tool: 'Helm', title: `Helm release ${release.name}`, ...release };
  const hasLabel = object.metadata.labels?.['app.kubernetes.io/managed-by'] === 'Helm';
  return hasLabel ? { tool: 'Helm', title: 'Helm' } : undefined;
}

/** Argo CD and Flux come before Helm, because what they install from a chart carries Helm's marks too. */
export const managerOf = (object: AnyObject): Manager | undefined =>
  operatorOf(object) ??
  argoCdOf(object) ??
  fluxOf(object, 'Kustomization', 'kustomize.toolkit.fluxcd.io') ??
  fluxOf(object, 'HelmRelease', 'helm.toolkit.fluxcd.io') ??
  helmOf(object);

/** The object's release, unless Flux, Argo CD or an operator is in charge of it. */
export const ownReleaseRefOf = (object: AnyObject): ReleaseRef | undefined =>
  managerOf(object)?.tool === 'Helm' ? releaseRefOf(object) : undefined;
