package conformance

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/chartlint/chartlint/analyzers/apiserver"
	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/chart/charttest"
)

func TestConformance(t *testing.T) {
	c := startCluster(t)
	c.defineAll(t, filepath.SplitList(os.Getenv("CHARTLINT_CRDS")))
	t.Run("charts", func(t *testing.T) {
		charts := testCharts(t)
		for _, name := range slices.Sorted(maps.Keys(charts)) {
			t.Run(name, func(t *testing.T) { c.compareChart(t, charts[name]) })
		}
	})
	t.Run("answers", func(t *testing.T) {
		archive, err := txtar.ParseFile("../analyzers/apiserver/testdata/answers.txtar")
		charttest.Must(t, err)
		for _, file := range archive.Files {
			t.Run(file.Name, func(t *testing.T) {
				if old, updated, isUpdate := strings.Cut(string(file.Data), "---\n"); isUpdate {
					c.compareUpdate(t, parse(t, old), parse(t, updated))
				} else {
					c.compare(t, kubetypes.SchemasOf(func() []string { return nil }), parse(t, old))
				}
			})
		}
	})
	t.Logf("compared %d verdicts with those of Kubernetes 1.%d", c.compared, c.minor)
}

func parse(t *testing.T, document string) map[string]any {
	t.Helper()
	object, err := apiserver.Parse([]byte(document))
	charttest.Must(t, err)
	return object
}

// compare asks both for their verdict on a new object, under Helm 3 and under Helm 4.
func (c *cluster) compare(t *testing.T, schemas *kubetypes.Schemas, object map[string]any) {
	t.Helper()
	apiVersion, _ := object["apiVersion"].(string)
	kind, _ := object["kind"].(string)
	if items, _ := object["items"].([]any); kind == "List" {
		for _, item := range items {
			if item, ok := item.(map[string]any); ok {
				c.compare(t, schemas, item)
			}
		}
		return
	}
	for _, serverSide := range []bool{false, true} {
		server := apiserver.Server{Schemas: schemas, Minor: c.minor, ServerSide: serverSide}
		refusals, err := server.Create(object), c.send(t, object, serverSide, metav1.DryRunAll)
		if err == nil && kind == "Service" {
			// A dry run allocates no ports, and so refuses none.
			t.Run("allocation", func(t *testing.T) { _, err = c.install(t, object) })
		}
		isCustom := strings.Contains(kubetypes.GroupOf(apiVersion), ".") && kubetypes.KindsOf(apiVersion) == nil
		if meta.IsNoMatchError(err) && isCustom || refusals == nil && !server.Validates(apiVersion, kind) {
			t.Logf("%s is not compared: the cluster lacks its definition, or chartlint its validation", kind)
			return
		}
		c.agree(t, object, serverSide, refusals, err)
	}
}

// compareUpdate installs one object and asks both for their verdict on Helm 4's upgrade to another.
func (c *cluster) compareUpdate(t *testing.T, old, object map[string]any) {
	t.Helper()
	endpoint, err := c.install(t, old)
	charttest.Must(t, err)
	if old["kind"] == "PersistentVolumeClaim" {
		// No controller binds a claim here.
		size, _ := apiserver.At(old, apiserver.Path{}.Key("spec").Key("resources").Key("requests").Key("storage"))
		name, _ := apiserver.At(old, apiserver.Path{}.Key("metadata").Key("name"))
		bound := fmt.Appendf(nil, `{"status": {"phase": "Bound", "capacity": {"storage": %q}}}`, size)
		_, err := endpoint.Patch(t.Context(), fmt.Sprint(name), types.MergePatchType, bound, metav1.PatchOptions{}, "status")
		charttest.Must(t, err)
	}
	refusals := apiserver.Server{Minor: c.minor, ServerSide: true}.Update(old, object)
	c.agree(t, object, true, refusals, c.send(t, object, true, metav1.DryRunAll))
}

func (c *cluster) agree(t *testing.T, object map[string]any, serverSide bool, refusals []apiserver.Refusal, err error) {
	t.Helper()
	if c.compared++; (err != nil) != (len(refusals) > 0) {
		t.Errorf("%v, with server-side apply %t:\nchartlint: %v\nthe server: %v", object["kind"], serverSide, refusals, err)
	}
}
