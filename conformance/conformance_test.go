package conformance

import (
	"fmt"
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
	t.Run("answers", func(t *testing.T) {
		archive, err := txtar.ParseFile("../analyzers/apiserver/testdata/answers.txtar")
		charttest.Must(t, err)
		for _, file := range archive.Files {
			t.Run(file.Name, func(t *testing.T) {
				if old, updated, isUpdate := strings.Cut(string(file.Data), "---\n"); isUpdate {
					c.compareUpdate(t, parse(t, old), parse(t, updated))
				} else {
					c.compare(t, nil, parse(t, old))
				}
			})
		}
	})
}

func parse(t *testing.T, document string) map[string]any {
	t.Helper()
	object, err := apiserver.Parse([]byte(document))
	charttest.Must(t, err)
	return object
}

// compare asks both for their verdict on a new object, under Helm 3 and under Helm 4. It reports whether the cluster refuses it.
func (c *cluster) compare(t *testing.T, schemas *kubetypes.Schemas, object map[string]any) (refused bool) {
	t.Helper()
	for _, serverSide := range []bool{false, true} {
		err := c.send(t, object, serverSide, metav1.DryRunAll)
		if err == nil && object["kind"] == "Service" {
			// A dry run allocates no ports, and so refuses none.
			t.Run("allocation", func(t *testing.T) { _, err = c.install(t, object) })
		}
		refusals := apiserver.Server{Schemas: schemas, Minor: c.minor, ServerSide: serverSide}.Create(object)
		isUnserved := slices.ContainsFunc(refusals, func(r apiserver.Refusal) bool { return r.Cause == apiserver.Unserved })
		if meta.IsNoMatchError(err) && !isUnserved && strings.Contains(kubetypes.GroupOf(fmt.Sprint(object["apiVersion"])), ".") {
			t.Logf("not compared: %v", err) // an operator that this cluster lacks would define it
			return len(refusals) > 0
		}
		agree(t, object, serverSide, refusals, err)
		refused = refused || err != nil
	}
	return refused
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
	agree(t, object, true, refusals, c.send(t, object, true, metav1.DryRunAll))
}

func agree(t *testing.T, object map[string]any, serverSide bool, refusals []apiserver.Refusal, err error) {
	t.Helper()
	if (err != nil) != (len(refusals) > 0) {
		t.Errorf("%v, with server-side apply %t:\nchartlint: %v\nthe server: %v", object["kind"], serverSide, refusals, err)
	}
}
