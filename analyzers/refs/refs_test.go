package refs

import (
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/chartlint/chartlint/chart/charttest"
)

// renderOf takes one object in flow style for each line.
func renderOf(t *testing.T, lines []string) *Render {
	t.Helper()
	objects := make([]map[string]any, len(lines))
	for i, line := range lines {
		charttest.Must(t, yaml.Unmarshal([]byte("{"+line+"}"), &objects[i]))
	}
	return NewRender(objects, "default")
}

func describe(faults []Fault) string {
	var texts []string
	for _, f := range faults {
		text := f.Path.String() + ": " + f.String()
		if f.Near >= 0 && (f.Cause == NoObject || f.Cause == NoMatch) {
			text += " (near)"
		}
		texts = append(texts, text)
	}
	return strings.Join(texts, "; ")
}

const (
	secret  = "apiVersion: v1, kind: Secret, metadata: {name: web-auth}, data: {user: YQ==}"
	service = "apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{name: http, port: 80, targetPort: 3000}]}"
	labeled = "apiVersion: v1, kind: Pod, metadata: {name: p, labels: {app: web, tier: front}}, spec: {containers: [{ports: [{name: http}]}]}"
)

func pod(spec string) string {
	return "apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {" + spec + "}"
}

func mounting(source string) string { return pod("volumes: [{secret: {" + source + "}}]") }

func selecting(spec string) string {
	return "apiVersion: v1, kind: Service, metadata: {name: s}, spec: {" + spec + "}"
}

func TestDangling(t *testing.T) {
	const (
		ingress = "apiVersion: networking.k8s.io/v1, kind: Ingress, spec: {defaultBackend: {service: {name: web, port: {number: "
		job     = "apiVersion: batch/v1, kind: Job, metadata: {name: certs}"
		role    = "apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: r}, rules: [{verbs: [create], resources: [secrets]}]"
	)
	for name, c := range map[string]struct {
		objects []string
		want    string
	}{
		"found": {[]string{secret, mounting("secretName: web-auth, items: [{key: user}]")}, ""},
		"key":   {[]string{secret, mounting("secretName: web-auth, items: [{key: pass}]")}, `spec.volumes[0].secret.items[0].key: Secret "web-auth" has no key "pass"`},
		"subPath": {[]string{secret, pod("volumes: [{name: v, secret: {secretName: web-auth}}], containers: [{volumeMounts: [{name: v, subPath: user}, {name: v, subPath: pass}]}]")},
			`spec.containers[0].volumeMounts[1].subPath: Secret "web-auth" has no key "pass"`},
		"slip":        {[]string{secret, mounting("secretName: web-auht")}, `spec.volumes[0].secret.secretName: the release has no Secret "web-auht" (near)`},
		"foreign":     {[]string{secret, mounting("secretName: team")}, `spec.volumes[0].secret.secretName: the release has no Secret "team"`},
		"optional":    {[]string{mounting("secretName: team, optional: true")}, ""},
		"certificate": {[]string{"apiVersion: cert-manager.io/v1, kind: Certificate, spec: {secretName: tls}", mounting("secretName: tls")}, ""},
		"operator":    {[]string{"apiVersion: db.example.com/v1, kind: Cluster, metadata: {name: db}", mounting("secretName: db-app")}, ""},
		"job":         {[]string{job, role, mounting("secretName: tls")}, ""},
		"port":        {[]string{service, ingress + "80}}}}"}, ""},
		"target port": {[]string{service, ingress + "3000}}}}"}, `spec.defaultBackend.service.port.number: Service "web" has no port 3000`},
		"other kind":  {[]string{role, "apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, roleRef: {kind: ClusterRole, name: r}, subjects: [{kind: User, name: u}]"}, `roleRef.name: the release has no ClusterRole "r" (near)`},
		"mount":       {[]string{pod("containers: [{volumeMounts: [{name: a}]}]")}, `spec.containers[0].volumeMounts[0].name: Pod "p" has no volume "a"`},
		"probe":       {[]string{pod("containers: [{livenessProbe: {httpGet: {port: a}}, startupProbe: {httpGet: {port: 80}}}]")}, `spec.containers[0].livenessProbe.httpGet.port: Pod "p" has no port a`},
		"picked":      {[]string{labeled, selecting("selector: {app: web}, ports: [{targetPort: http}]")}, ""},
		"picked port": {[]string{labeled, selecting("selector: {app: web}, ports: [{targetPort: web}]")}, `spec.ports[0].targetPort: Pod "p" has no port web`},
		"selector":    {[]string{labeled, selecting("selector: {app: web, tier: back}")}, "spec.selector: the selector matches no pod of the release (near)"},
	} {
		if got := describe(renderOf(t, c.objects).Dangling()); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestLeftToMakers(t *testing.T) {
	r := renderOf(t, []string{"apiVersion: cert-manager.io/v1, kind: Certificate, spec: {secretName: tls}", mounting("secretName: tls"), mounting("secretName: other")})
	if got := r.LeftToMakers(); len(got) != 1 || got[0].Name != "tls" {
		t.Errorf("got %q", describe(got))
	}
}

func TestOutOfOrder(t *testing.T) {
	metadata := func(name, events, weight string) string {
		if events == "" {
			return "metadata: {name: " + name + "}"
		}
		return "metadata: {name: " + name + ", annotations: {helm.sh/hook: '" + events + "', helm.sh/hook-weight: '" + weight + "'}}"
	}
	account := func(name, events, weight string) []string {
		return []string{
			"apiVersion: v1, kind: ServiceAccount, " + metadata(name, events, weight),
			"apiVersion: v1, kind: Pod, spec: {serviceAccountName: " + name + "}, " + metadata("m", "pre-upgrade, Pre-Install", "5"),
		}
	}
	custom := func(definitionEvents, events string) []string {
		return []string{
			"apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, spec: {group: a.b, names: {kind: K}}, " + metadata("ks.a.b", definitionEvents, "0"),
			"apiVersion: a.b/v1, kind: K, " + metadata("k", events, "1"),
		}
	}
	for name, c := range map[string]struct {
		objects []string
		faults  int
	}{
		"ordinary":          {account("a", "", ""), 1},
		"other event":       {account("a", "post-install", "0"), 1},
		"heavier":           {account("a", "pre-install", "10"), 1},
		"lighter":           {account("z", "pre-install", "-1"), 0},
		"later name":        {account("z", "pre-install", "5"), 1},
		"same name":         {account("m", "pre-install", "5"), 0},
		"with definition":   {custom("", ""), 1},
		"hooked definition": {custom("pre-install", ""), 1},
		"both hooks":        {custom("pre-install", "pre-install"), 0},
		"later hook":        {custom("", "post-install"), 0},
		"skipped":           {custom(LegacyEvent, ""), 0},
	} {
		if got := renderOf(t, c.objects).OutOfOrder(func(string, string) bool { return false }); len(got) != c.faults {
			t.Errorf("%s: got %q", name, describe(got))
		}
	}
}

func TestNearNames(t *testing.T) {
	for pair, want := range map[[2]string][2]bool{
		{"web-consumers", "web-consumer"}: {true, true},
		{"web-confgi", "web-config"}:      {true, false},
		{"shop-db", "shop-web-db"}:        {false, true},
		{"web", "web-headless"}:           {false, true},
		{"my-shop-ca", "my-shop-db"}:      {false, false},
		{"shop-node1", "shop-node2"}:      {false, false},
	} {
		if got := [2]bool{IsSlipFor(pair[0], pair[1]), Resembles(pair[0], pair[1])}; got != want {
			t.Errorf("%v: got %v, want %v", pair, got, want)
		}
	}
}
