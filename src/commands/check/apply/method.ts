// Which kind of apply an object will get: the one that the flags name, or else the one that it last got.

import { valueAt } from '../../../base/collections.ts';
import { UsageError } from '../../../base/errors.ts';
import type { StoredObject } from '../../../cluster/stored-objects.ts';
import { isFromHelm } from '../../../input/hooks.ts';
import { HELM_RELEASE_NAME, LAST_APPLIED } from '../../../kube/annotations.ts';
import type { Meta } from '../../../kube/api.ts';
import { timeOf } from '../../../kube/objects.ts';
import { annotationsOf } from './written.ts';

export interface ApplyMethod {
  readonly tool: 'kubectl' | 'Helm' | 'Argo CD' | 'Flux';
  readonly isServerSide: boolean;
  readonly fieldManager: string;
  readonly forcesConflicts: boolean;
  /** It was named by a flag, or was seen on this very object. Otherwise it is a guess. */
  readonly isKnown: boolean;
  /** Nothing in the cluster or the flags points to any method. */
  readonly isAssumed?: boolean;
}

export interface MethodFlags {
  readonly 'server-side': 'auto' | 'true' | 'false';
  readonly 'field-manager': string | undefined;
  readonly 'force-conflicts': boolean;
}

export type FieldOwner = NonNullable<Meta['managedFields']>[number];

const CLIENT_SIDE_MANAGER = 'kubectl-client-side-apply';

const KUBECTL_APPLY: ApplyMethod = {
  tool: 'kubectl',
  isServerSide: false,
  fieldManager: CLIENT_SIDE_MANAGER,
  forcesConflicts: false,
  isKnown: true,
};

export const DEFAULT_METHOD: ApplyMethod = { ...KUBECTL_APPLY, isKnown: false, isAssumed: true };

/** Argo CD and Flux always force their server-side applies. */
const GITOPS_MANAGERS: ReadonlyMap<string, ApplyMethod['tool']> = new Map([
  ['argocd-controller', 'Argo CD'],
  ['argocd-application-controller', 'Argo CD'],
  ['kustomize-controller', 'Flux'],
  ['helm-controller', 'Helm'],
]);

function methodOfManager(fieldManager: string, isServerSide: boolean, isHelm = fieldManager === 'helm'): ApplyMethod {
  const gitOpsTool = GITOPS_MANAGERS.get(fieldManager);
  const tool = gitOpsTool ?? (isHelm ? 'Helm' : 'kubectl');
  return { tool, isServerSide, fieldManager, forcesConflicts: gitOpsTool !== undefined, isKnown: true };
}

const ownsAnnotation = ({ fieldsV1 }: FieldOwner, name: string): boolean =>
  valueAt(fieldsV1, ['f:metadata', 'f:annotations', `f:${name}`]) !== undefined;

/** Helm's manager is the name of its program, which may be `helm.exe` or a Terraform provider. */
const isHelm = (owner: FieldOwner): boolean =>
  owner.manager === 'helm' || (ownsAnnotation(owner, HELM_RELEASE_NAME) && !owner.manager?.startsWith('kubectl'));

const sizeOf = ({ fieldsV1 }: FieldOwner): number => JSON.stringify(fieldsV1 ?? {}).length;

/** The managers that applied the whole object, the latest first. One that patched or applied a few fields is left out. */
function appliersOf({ metadata }: StoredObject): FieldOwner[] {
  const owners = (metadata.managedFields ?? []).filter(({ subresource }) => !subresource);
  const largestApply = Math.max(
    ...owners.map((owner) => (isHelm(owner) || owner.operation === 'Apply' ? sizeOf(owner) : 0)),
  );
  const largest = Math.max(...owners.map(sizeOf));
  const isApplier = (owner: FieldOwner) => {
    if (isHelm(owner) || GITOPS_MANAGERS.has(owner.manager ?? '')) return true;
    if (owner.operation !== 'Apply') return ownsAnnotation(owner, LAST_APPLIED);
    // An update also owns the defaults that the server filled in, so it looks larger than an apply of the same manifest.
    return sizeOf(owner) >= largestApply / 2 && sizeOf(owner) >= largest / 5;
  };
  const isApply = ({ operation }: FieldOwner) => Number(operation === 'Apply');
  return owners
    .filter(isApplier)
    .sort((a, b) => (timeOf(b.time) ?? 0) - (timeOf(a.time) ?? 0) || isApply(b) - isApply(a));
}

/** Undefined if nothing has applied the object. A chart's manifest goes to Helm, even after someone's `kubectl apply`. */
export function lastMethodOf(stored: StoredObject, manifest: object): ApplyMethod | undefined {
  const appliers = appliersOf(stored);
  const isFromChart = isFromHelm(manifest);
  const isDeployTool = (owner: FieldOwner) => isHelm(owner) || GITOPS_MANAGERS.has(owner.manager ?? '');
  // A GitOps tool applies again by itself, whoever wrote last.
  const owner =
    appliers.find((one) => isDeployTool(one) && (isFromChart || GITOPS_MANAGERS.has(one.manager ?? ''))) ?? appliers[0];
  if (owner) return methodOfManager(owner.manager ?? '', owner.operation === 'Apply', isHelm(owner));
  return LAST_APPLIED in annotationsOf(stored) ? KUBECTL_APPLY : undefined;
}

export const hasArgoOption = (manifest: object, option: string): boolean =>
  String(annotationsOf(manifest)['argocd.argoproj.io/sync-options'] ?? '')
    .split(',')
    .some((each) => each.trim() === option);

/** Throws, before any connection is made, for flags that contradict each other. */
export function assertMethodFlags(flags: MethodFlags): void {
  if (flags['field-manager'] !== undefined && flags['server-side'] !== 'true')
    throw new UsageError('--field-manager is for a server-side apply; add --server-side');
  if (flags['field-manager'] !== undefined && !/^[^\p{C}]{1,128}$/u.test(flags['field-manager']))
    throw new UsageError('--field-manager takes a name of 1 to 128 printable characters');
  if (flags['force-conflicts'] && flags['server-side'] === 'false')
    throw new UsageError('--force-conflicts is for a server-side apply; drop it or --server-side=false');
}

/** `seen` is what was seen on the object, or else guessed from the rest of the input. */
export function chooseMethod(flags: MethodFlags, seen: ApplyMethod, manifest: object): ApplyMethod {
  const method = (): ApplyMethod => {
    if (flags['server-side'] === 'true') return methodOfManager(flags['field-manager'] ?? 'kubectl', true);
    if (flags['server-side'] === 'false') {
      return seen.tool === 'kubectl' ? KUBECTL_APPLY : { ...seen, isServerSide: false };
    }
    if (seen.tool !== 'Argo CD' || !hasArgoOption(manifest, `ServerSideApply=${!seen.isServerSide}`)) return seen;
    return { ...seen, isServerSide: !seen.isServerSide };
  };
  return flags['force-conflicts'] ? { ...method(), forcesConflicts: true } : method();
}

/** `a server-side apply by Helm`. */
export function methodText({ tool, isServerSide, fieldManager }: ApplyMethod): string {
  const applier = tool === 'kubectl' && isServerSide ? `the field manager ${fieldManager}` : tool;
  return `a ${isServerSide ? 'server' : 'client'}-side apply by ${applier}`;
}
