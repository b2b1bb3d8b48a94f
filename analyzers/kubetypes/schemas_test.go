package kubetypes

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
)

// typeAt follows a dotted path, in which [] is an item.
func typeAt(t *Type, path string) *Type {
	for key := range strings.SplitSeq(path, ".") {
		if key == "[]" {
			t = t.Elem()
		} else {
			t = t.Field(key)
		}
	}
	return t
}

func checkShapes(t *testing.T, root *Type, shapes map[string]Shape, absent ...string) {
	t.Helper()
	for path, want := range shapes {
		if got := typeAt(root, path); got == nil || got.Shape != want {
			t.Errorf("%s is %+v, want %v", path, got, want)
		}
	}
	for _, path := range absent {
		if got := typeAt(root, path); got != nil {
			t.Errorf("%s is %v, want no such field", path, got.Shape)
		}
	}
}

func TestBuiltinKinds(t *testing.T) {
	var s *Schemas
	pod, known := s.Lookup("v1", "Pod")
	if !known {
		t.Fatal("Pod is unknown")
	}
	checkShapes(t, pod, map[string]Shape{
		"kind": String, "metadata.labels": Map, "metadata.labels.a": String, "metadata.creationTimestamp": String,
		"metadata.managedFields.[].fieldsV1.x.[]": Any, "spec.containers": List, "spec.hostNetwork": Boolean,
		"spec.containers.[].resources.limits.cpu": Quantity, "spec.containers.[].livenessProbe.httpGet.port": IntOrString,
		"spec.volumes.[].configMap.name": String, "spec.priority": Integer,
	}, "TypeMeta", "spec.container", "spec.containers.name", "spec.priority.x", "spec.[]")
	if env := typeAt(pod, "spec.containers.[].env.[]"); env.Name != "EnvVar" || !slices.Equal(env.Fields(), []string{"name", "value", "valueFrom"}) {
		t.Errorf("env is %s with %v", env.Name, env.Fields())
	}
	secret, _ := s.Lookup("v1", "Secret")
	checkShapes(t, secret, map[string]Shape{"data.a": Bytes, "stringData.a": String})
}

func TestUnknownKinds(t *testing.T) {
	s := NewSchemas(&chart.Chart{})
	widget, known := s.Lookup("example.com/v1", "Widget")
	if known {
		t.Error("Widget is known")
	}
	checkShapes(t, widget, map[string]Shape{"spec.x": Any, "metadata.labels.a": String}, "metadata.label")
	list, _ := s.Lookup("v1", "List")
	checkShapes(t, list, map[string]Shape{"metadata.name": Any, "items.[].kind": Any})
}

const widgetCRD = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  group: "example.com"
  names: {kind: Widget, plural: widgets}
  versions:
  - name: v1alpha1
  - served: true
    name: v1 # current
    schema:
      openAPIV3Schema:
        description: |
          type: string

          - name: v2
        type: object
        properties:
          metadata: {type: object}
# A comment at any column.
          spec:
            type: object
            required:
            - size
            properties:
              size: &size
                type: integer
              type:
                type: string
                enum: [a, b]
              port:
                x-kubernetes-int-or-string: true
              tags:
                type: array
                items:
                  type: string
              limits:
                type: object
                additionalProperties:
                  type: number
              free:
                type: object
                x-kubernetes-preserve-unknown-fields: true
                properties:
                  known: {type: boolean}
              closed:
                type: object
                properties: {}
              template:
                type: object
                x-kubernetes-embedded-resource: true
`

func withCRD(text string) *Schemas {
	files := map[string]*source.File{"crds/a.yaml": source.NewFile("/a.yaml", []byte(text))}
	return NewSchemas(&chart.Chart{Subcharts: []*chart.Chart{{Files: files}}})
}

func TestCustomKinds(t *testing.T) {
	asJSON, err := yaml.YAMLToJSON([]byte(widgetCRD))
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"plain":           widgetCRD,
		"second document": "---\nkind: Other\n--- # next\n" + widgetCRD + "---\n",
		"CRLF":            strings.ReplaceAll(strings.TrimSpace(widgetCRD), "\n", "\r\n"),
		"JSON":            string(asJSON),
	} {
		t.Run(name, func(t *testing.T) {
			s := withCRD(text)
			widget, known := s.Lookup("example.com/v1", "Widget")
			if !known {
				t.Fatal("Widget is unknown")
			}
			checkShapes(t, widget, map[string]Shape{
				"kind": String, "metadata.labels": Map, "spec.size": Integer, "spec.type": String, "spec.port": IntOrString,
				"spec.tags.[]": String, "spec.limits.cpu": Number, "spec.free.known": Boolean, "spec.free.other": Any,
				"spec.template.metadata.name": String,
			}, "status", "spec.sizes", "spec.closed.a")
			if _, known := s.Lookup("example.com/v1alpha1", "Widget"); known {
				t.Error("a version with no schema is known")
			}
		})
	}
}

func TestUnreadableSchemaAllowsAnything(t *testing.T) {
	for _, property := range []string{"*size", "\n  <<: *size", "\n  type: object\n  properties: *size", "{broken"} {
		text := widgetCRD + "              other: " + strings.ReplaceAll(property, "\n", "\n              ")
		widget, _ := withCRD(text).Lookup("example.com/v1", "Widget")
		checkShapes(t, widget, map[string]Shape{"spec.other.x": Any})
	}
}

func TestRemoved(t *testing.T) {
	for id, want := range map[kindID]removal{
		{"extensions/v1beta1", "Deployment"}:                         {16, "apps/v1"},
		{"extensions/v1beta1", "Ingress"}:                            {22, "networking.k8s.io/v1"},
		{"apiextensions.k8s.io/v1beta1", "CustomResourceDefinition"}: {22, "apiextensions.k8s.io/v1"},
		{"rbac.authorization.k8s.io/v1beta1", "Role"}:                {22, "rbac.authorization.k8s.io/v1"},
		{"batch/v1beta1", "CronJob"}:                                 {25, "batch/v1"},
		{"policy/v1beta1", "PodDisruptionBudget"}:                    {25, "policy/v1"},
		{"policy/v1beta1", "PodSecurityPolicy"}:                      {25, ""},
		{"autoscaling/v2beta2", "HorizontalPodAutoscaler"}:           {26, "autoscaling/v2"},
		{"flowcontrol.apiserver.k8s.io/v1beta1", "FlowSchema"}:       {26, "flowcontrol.apiserver.k8s.io/v1"},
		{"resource.k8s.io/v1beta2", "ResourceClaim"}:                 {},
		{"apps/v1", "Deployment"}:                                    {},
		{"example.com/v1beta1", "Ingress"}:                           {},
	} {
		minor, replacement, ok := Removed(id.apiVersion, id.kind)
		if got := (removal{minor, replacement}); got != want || ok != (want.minor > 0) {
			t.Errorf("%v: got %v, %v, want %v", id, got, ok, want)
		}
	}
}

func TestKindsAndScopes(t *testing.T) {
	if got := KindsOf("batch/v1"); !slices.Equal(got, []string{"CronJob", "Job"}) {
		t.Errorf("batch/v1 has %v", got)
	}
	if !ClusterScoped("v1", "Namespace") || ClusterScoped("v1", "Pod") || ClusterScoped("example.com/v1", "Node") {
		t.Error("only a built-in kind outside namespaces is cluster-scoped")
	}
}

func TestNewestMinorIsTheLinkedOne(t *testing.T) {
	mod, err := os.ReadFile("../../go.mod")
	if err != nil {
		t.Fatal(err)
	}
	if want := fmt.Sprintf("k8s.io/api v0.%d.", NewestMinor); !strings.Contains(string(mod), want) {
		t.Errorf("go.mod lacks %s: update NewestMinor, and the kinds in dropped and ClusterScoped", want)
	}
}
