package conformance

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/discovery/cached/memory"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/restmapper"

	"github.com/chartlint/chartlint/chart/charttest"
)

var port = flag.Int("port", 16443, "the first of the three loopback ports that the API server and etcd listen on")

// cluster is an API server with no nodes and no controllers, which the test starts and stops.
type cluster struct {
	minor  int
	client dynamic.Interface
	kinds  *restmapper.DeferredDiscoveryRESTMapper
	// compared counts the verdicts.
	compared int
}

func startCluster(t *testing.T) *cluster {
	t.Helper()
	bin, state, token := os.Getenv("CHARTLINT_KUBE_BIN"), t.TempDir(), rand.Text()
	if bin == "" {
		t.Skip("set CHARTLINT_KUBE_BIN to a folder with etcd and kube-apiserver")
	}
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	charttest.Must(t, err)
	der, err := x509.MarshalECPrivateKey(key)
	charttest.Must(t, err)
	charttest.WriteFile(t, filepath.Join(state, "key.pem"), string(pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: der})))
	charttest.WriteFile(t, filepath.Join(state, "tokens.csv"), token+",admin,admin,system:masters\n")

	start := func(program string, args ...string) {
		command := exec.CommandContext(t.Context(), filepath.Join(bin, program), args...)
		command.Dir = state
		charttest.Must(t, command.Start())
		t.Cleanup(func() { _ = command.Wait() }) // the context has ended, and killed it
	}
	etcd := fmt.Sprintf("http://127.0.0.1:%d", *port+1)
	start("etcd", "--unsafe-no-fsync", "--listen-client-urls", etcd, "--advertise-client-urls", etcd,
		"--listen-peer-urls", fmt.Sprintf("http://127.0.0.1:%d", *port+2))
	start("kube-apiserver", "--etcd-servers", etcd, "--cert-dir", ".", "--secure-port", strconv.Itoa(*port),
		"--bind-address", "127.0.0.1", "--advertise-address", "127.0.0.1", "--endpoint-reconciler-type", "none",
		"--token-auth-file", "tokens.csv", "--allow-privileged", "--service-cluster-ip-range", "10.96.0.0/12",
		"--service-account-issuer", "https://kubernetes.default.svc",
		"--service-account-key-file", "key.pem", "--service-account-signing-key-file", "key.pem",
		// These judge an object by what else the cluster holds.
		"--disable-admission-plugins", "NamespaceLifecycle,ServiceAccount,Priority,RuntimeClass,PersistentVolumeClaimResize,"+
			"StorageObjectInUseProtection,MutatingAdmissionWebhook,ValidatingAdmissionWebhook")

	config := &rest.Config{
		Host: fmt.Sprintf("https://127.0.0.1:%d", *port), BearerToken: token, QPS: -1,
		TLSClientConfig: rest.TLSClientConfig{Insecure: true}, WarningHandler: rest.NoWarnings{},
	}
	api := discovery.NewDiscoveryClientForConfigOrDie(config)
	await(t, "the API server", func() error { return api.RESTClient().Get().AbsPath("/readyz").Do(t.Context()).Error() })
	version, err := api.ServerVersion()
	charttest.Must(t, err)
	minor, err := strconv.Atoi(version.Minor)
	charttest.Must(t, err)
	return &cluster{minor: minor, client: dynamic.NewForConfigOrDie(config), kinds: restmapper.NewDeferredDiscoveryRESTMapper(memory.NewMemCacheClient(api))}
}

func await(t *testing.T, what string, ready func() error) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(100 * time.Millisecond) {
		if err := ready(); err == nil {
			return
		} else if time.Now().After(deadline) {
			t.Fatalf("waiting for %s: %v", what, err)
		}
	}
}

// endpoint returns where an object is sent.
func (c *cluster) endpoint(object *unstructured.Unstructured) (dynamic.ResourceInterface, error) {
	kind := object.GroupVersionKind()
	mapping, err := c.kinds.RESTMapping(kind.GroupKind(), kind.Version)
	switch {
	case err != nil:
		return nil, err
	case kind.Version == "":
		return nil, &meta.NoKindMatchError{GroupKind: kind.GroupKind()}
	case mapping.Scope.Name() == meta.RESTScopeNameRoot:
		return c.client.Resource(mapping.Resource), nil
	case object.GetNamespace() == "":
		return c.client.Resource(mapping.Resource).Namespace("default"), nil
	}
	return c.client.Resource(mapping.Resource).Namespace(object.GetNamespace()), nil
}

// send gives an object to the server as Helm 3 or Helm 4 does, with strict validation of its fields.
func (c *cluster) send(t *testing.T, content map[string]any, serverSide bool, dryRun ...string) error {
	object := &unstructured.Unstructured{Object: content}
	endpoint, err := c.endpoint(object)
	if err != nil {
		return err
	}
	// Helm looks up by name all that is not a hook.
	if _, isHook := object.GetAnnotations()["helm.sh/hook"]; object.GetName() == "" && !isHook {
		_, err = endpoint.Get(t.Context(), "", metav1.GetOptions{})
	} else if serverSide && object.GetName() != "" {
		_, err = endpoint.Apply(t.Context(), object.GetName(), object, metav1.ApplyOptions{DryRun: dryRun, FieldManager: "helm"})
	} else {
		_, err = endpoint.Create(t.Context(), object, metav1.CreateOptions{DryRun: dryRun, FieldValidation: metav1.FieldValidationStrict})
	}
	return err
}

// install keeps an object in the cluster until the test ends.
func (c *cluster) install(t *testing.T, content map[string]any) (dynamic.ResourceInterface, error) {
	t.Helper()
	if err := c.send(t, content, true); err != nil {
		return nil, err
	}
	object := &unstructured.Unstructured{Object: content}
	endpoint, err := c.endpoint(object)
	t.Cleanup(func() {
		now, background := int64(0), metav1.DeletePropagationBackground
		_ = endpoint.Delete(context.Background(), object.GetName(), metav1.DeleteOptions{GracePeriodSeconds: &now, PropagationPolicy: &background})
		await(t, "the deletion of "+object.GetName(), func() error {
			if _, err := endpoint.Get(context.Background(), object.GetName(), metav1.GetOptions{}); err == nil {
				return os.ErrExist
			}
			return nil
		})
	})
	return endpoint, err
}
