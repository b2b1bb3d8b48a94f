//go:build ignore

// This program writes catalogue.zip from the definitions that some Go modules publish.
package main

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"
)

// sources has the files to read in each module. The go command downloads no module
// that asks for a newer Go than its own, which bounds these versions.
var sources = map[string]string{
	"github.com/cert-manager/cert-manager@v1.21.3":               "deploy/crds/cert-manager.io_*.yaml",
	"github.com/kedacore/keda/v2@v2.20.2":                        "config/crd/bases/keda.sh_*.yaml",
	"github.com/prometheus-operator/prometheus-operator@v0.94.2": "example/prometheus-operator-crd/*.yaml",
	"istio.io/api@v1.32.2":                                       "kubernetes/customresourcedefinitions.gen.yaml",
	"k8s.io/autoscaler/vertical-pod-autoscaler@v1.8.1":           "deploy/vpa-v1-crd-gen.yaml",
	// The experimental channel has every field of the standard one.
	"sigs.k8s.io/gateway-api@v1.6.3": "config/crd/experimental/gateway.networking.k8s.io_*.yaml",
}

// facts are the keywords of a schema that are kept, beside those that hold other schemas.
var facts = []string{
	"type", "format", "required", "enum", "default", "nullable", "pattern",
	"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf",
	"minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties",
	"x-kubernetes-int-or-string", "x-kubernetes-preserve-unknown-fields", "x-kubernetes-embedded-resource",
	"x-kubernetes-list-type", "x-kubernetes-list-map-keys",
}

// definition is what is kept of a CustomResourceDefinition.
type definition struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Spec       struct {
		Group string `json:"group"`
		Scope string `json:"scope"`
		Names struct {
			Kind string `json:"kind"`
		} `json:"names"`
		Versions []version `json:"versions"`
	} `json:"spec"`
}

type version struct {
	Name   string `json:"name"`
	Served bool   `json:"served"`
	Schema struct {
		Root any `json:"openAPIV3Schema"`
	} `json:"schema"`
	Subresources struct {
		Status *struct{} `json:"status,omitempty"`
	} `json:"subresources"`
}

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	modules := slices.Sorted(maps.Keys(sources))
	for _, module := range modules {
		if err := addModule(archive, module); err != nil {
			return fmt.Errorf("%s: %w", module, err)
		}
	}
	if err := archive.SetComment(strings.Join(modules, "\n")); err != nil {
		return err
	}
	if err := archive.Close(); err != nil {
		return err
	}
	return os.WriteFile("catalogue.zip", out.Bytes(), 0o644)
}

func addModule(archive *zip.Writer, module string) error {
	dir, err := download(module)
	if err != nil {
		return err
	}
	files, err := filepath.Glob(filepath.Join(dir, sources[module]))
	if err != nil || files == nil {
		return fmt.Errorf("no file matches %s", sources[module])
	}
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		for document := range bytes.SplitSeq(text, []byte("\n---")) {
			if err := addDocument(archive, document); err != nil {
				return fmt.Errorf("%s: %w", file, err)
			}
		}
	}
	return nil
}

// download returns the folder of a module. It runs outside this module, whose go.mod and go.sum stay as they are.
func download(module string) (string, error) {
	command := exec.Command("go", "mod", "download", "-json", module)
	command.Dir = os.TempDir()
	answer, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("go mod download: %w: %s", err, answer)
	}
	var downloaded struct{ Dir string }
	err = json.Unmarshal(answer, &downloaded)
	return downloaded.Dir, err
}

func addDocument(archive *zip.Writer, document []byte) error {
	var d definition
	if err := yaml.Unmarshal(document, &d); err != nil || d.Kind != "CustomResourceDefinition" {
		return err
	}
	// An older release of the operator may serve what this one no longer does, with another schema.
	d.Spec.Versions = slices.DeleteFunc(d.Spec.Versions, func(v version) bool { return !v.Served })
	for i, v := range d.Spec.Versions {
		d.Spec.Versions[i].Schema.Root = factsOf(v.Schema.Root)
	}
	text, err := yaml.Marshal(d)
	if err != nil {
		return err
	}
	entry, err := archive.Create(d.Spec.Group + "/" + d.Spec.Names.Kind)
	if err != nil {
		return err
	}
	_, err = entry.Write(text)
	return err
}

// factsOf returns a schema, or a list of them, without descriptions and CEL rules.
func factsOf(schema any) any {
	switch schema := schema.(type) {
	case []any:
		for i, each := range schema {
			schema[i] = factsOf(each)
		}
	case map[string]any:
		for keyword, value := range schema {
			switch keyword {
			case "properties":
				for _, property := range value.(map[string]any) {
					factsOf(property)
				}
			case "items", "additionalProperties", "allOf", "anyOf", "oneOf", "not":
				factsOf(value)
			default:
				if !slices.Contains(facts, keyword) {
					delete(schema, keyword)
				}
			}
		}
	}
	return schema
}
