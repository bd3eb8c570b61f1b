// Why the API server cannot call a webhook whose pods are up.
import { signatureTable } from '../../signature.ts';

export const WEBHOOK_SIGNATURES = signatureTable(() => [
  {
    id: 'webhook-certificate-not-yet-valid',
    pattern: /is not yet valid: current time \S{1,40} is before (?<start>[\dTZ:+-]{10,30})/,
    meaning: 'Its certificate is valid only from {start}, so the clock of its issuer or of the API server is wrong',
    fix: 'Set that clock right. If the issuer was ahead, have the certificate issued again afterwards',
    causedBy: 'cluster',
    source: 'https://github.com/kubesphere/kubesphere/issues/6117',
    example:
      'x509: certificate has expired or is not yet valid: current time 2024-06-11T11:01:48Z is before 2024-06-11T16:13:47Z',
    nearMiss:
      'x509: certificate has expired or is not yet valid: current time 2025-01-17T21:11:54Z is after 2025-01-16T18:20:23Z',
  },
  {
    id: 'webhook-certificate-expired',
    pattern: /certificate has expired or is not yet valid/,
    meaning: 'Its serving certificate has expired',
    fix: "Renew the webhook's certificate, and restart its pods so that they load it. Many injectors issue a new one when they restart or are upgraded",
    causedBy: 'cluster',
    source: 'https://github.com/notmattlucas/auto-tracing-webhook/issues/2',
    example:
      'Post https://auto-tracing-mutating-webhook.default.svc:443/decorate?timeout=30s: x509: certificate has expired or is not yet valid',
    nearMiss: 'x509: certificate signed by unknown authority',
  },
  {
    id: 'webhook-ca-mismatch',
    pattern: /certificate signed by unknown authority|unable to load root certificates/,
    meaning: 'Its certificate is not signed by the caBundle in its configuration',
    fix: "Restart the webhook's pods, which may serve an old certificate. If that does not help, have whatever fills in the caBundle (such as cert-manager's cainjector) write it again",
    causedBy: 'cluster',
    source: 'https://github.com/istio/istio/issues/6186',
    example:
      'Post https://istio-sidecar-injector.istio-system.svc:443/inject: x509: certificate signed by unknown authority',
    nearMiss: 'x509: certificate has expired or is not yet valid',
  },
  {
    id: 'webhook-certificate-name',
    pattern:
      /certificate is not valid for any names|certificate is valid for .{1,400}, not |certificate relies on legacy Common Name/,
    meaning: 'Its certificate does not name its Service',
    fix: "Issue the certificate with SERVICE.NAMESPACE.svc among its DNS names. If the names in the error are another program's, the port leads to that program",
    causedBy: 'cluster',
    source: 'https://github.com/istio/istio/issues/7409',
    example: 'x509: certificate is not valid for any names, but wanted to match is-sidecar.control.svc',
    nearMiss: 'remote error: tls: bad certificate',
  },
  {
    id: 'webhook-outside-vpc',
    pattern: /address is not allowed/i,
    meaning:
      "EKS's control plane reaches only addresses of the VPC, and the webhook's pods have those of an overlay network",
    fix: "Run the webhook's pods with hostNetwork: true, on a port that is free on the nodes. Most charts have a value for it",
    causedBy: 'cluster',
    source: 'https://github.com/openkruise/kruise/issues/908',
    example:
      'Post "https://kruise-webhook-service.kruise-system.svc:443/mutate-apps-kruise-io-v1alpha1-sidecarset?timeout=30s": Address is not allowed',
    nearMiss: 'dial tcp 10.112.0.99:8443: i/o timeout',
  },
  {
    id: 'webhook-not-reached',
    pattern: /context deadline exceeded|i\/o timeout|Client\.Timeout exceeded|no route to host/,
    meaning: 'The API server gets no answer from it, usually because a firewall or network policy is in the way',
    fix: "Allow the control plane to reach the webhook's container port (not the Service's port) in firewalls, security groups and network policies. If that is open, see whether its pods are overloaded",
    causedBy: 'cluster',
    source: 'https://github.com/chaos-mesh/chaos-mesh/issues/1228',
    example: 'Post https://cert-manager-webhook.cert-manager.svc:443/validate?timeout=10s: context deadline exceeded',
    nearMiss: 'no endpoints available for service "cert-manager-webhook"',
  },
  {
    id: 'webhook-connection-refused',
    pattern: /connect: connection refused|connection reset by peer|: EOF$/,
    meaning:
      "Its address refuses or drops the connection: its pods are restarting, or do not listen on the Service's targetPort",
    fix: "Check the restarts and the log of the webhook's pods, and that the Service's targetPort is their TLS port. A mesh's sidecar must not take that port",
    causedBy: 'cluster',
    source: 'https://github.com/linkerd/linkerd2/issues/6530',
    example:
      'Post "https://linkerd-proxy-injector.linkerd.svc:443/?timeout=30s": dial tcp 10.0.0.1:443: connect: connection refused',
    nearMiss: 'dial tcp 10.112.0.99:8443: i/o timeout',
  },
  {
    id: 'webhook-path-unknown',
    pattern: /the server could not find the requested resource/,
    meaning: 'It does not serve the path in its configuration, which is usually left from another version',
    fix: "Install the webhook's configuration and its pods from the same version, or have its owner remove the configuration if that feature is off",
    causedBy: 'cluster',
    source: 'https://github.com/kubewarden/adm-controller/issues/209',
    example: 'failed to call webhook: the server could not find the requested resource',
    nearMiss: 'service "webhook" not found',
  },
  {
    id: 'webhook-server-fails',
    pattern:
      /the server is currently unable to handle the request|an error on the server \(|the server has received too many requests|the server was unable to return a response in the time/,
    meaning: 'Its server answers with an error of its own, as it does when it is overloaded or its handler fails',
    fix: "Read the log of the webhook's pods. If it fails only under load, give it more CPU or more replicas",
    causedBy: 'cluster',
    source: 'https://github.com/NVIDIA/nvcf/issues/2037',
    example: 'failed to call webhook: the server is currently unable to handle the request',
    nearMiss: 'failed to call webhook: the server could not find the requested resource',
  },
]);
