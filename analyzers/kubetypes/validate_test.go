package kubetypes

import (
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/chartlint/chartlint/chart/charttest"
)

const gearCRD = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: gears.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Gear, plural: gears}
  versions:
  - name: v1beta1
    served: false
    storage: false
    schema:
      openAPIV3Schema: {type: object}
  - name: v1
    served: true
    storage: true
    subresources:
      status: {}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          status:
            type: object
            required: [phase]
            properties:
              phase: {type: string}
          spec:
            type: object
            required:
            - teeth
            - speed
            properties:
              teeth: {type: integer, minimum: 3, maximum: 50}
              speed: {type: integer, default: 2}
              ratio: {type: number, minimum: 0, exclusiveMinimum: true, multipleOf: 0.1}
              metal:
                type: string
                enum:
                - Brass
                - "On"
              period:
                type: string
                maxLength: 4
                pattern: ^[0-9]+(s|m)
                  ?$
              note: {type: string, nullable: true}
              extra: {x-kubernetes-preserve-unknown-fields: true}
              size:
                x-kubernetes-int-or-string: true
                anyOf:
                - type: integer
                - type: string
                pattern: ^[0-9]+%$
              tags:
                type: array
                maxItems: 2
                x-kubernetes-list-type: set
                items: {type: string}
              limits:
                type: object
                additionalProperties: {type: integer, maximum: 9}
              ports:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [port, protocol]
                items:
                  type: object
                  required: [port]
                  properties:
                    port: {type: integer}
                    protocol: {type: string, default: TCP}
              drive:
                type: object
                oneOf:
                - required: [belt]
                - required: [chain]
                properties:
                  belt: {type: string}
                  chain: {type: string}
              address:
                type: string
                oneOf:
                - format: ipv4
                - format: ipv6
`

func refusalsIn(t *testing.T, s *Schemas, document string) string {
	t.Helper()
	var object map[string]any
	charttest.Must(t, yaml.Unmarshal([]byte(document), &object))
	var texts []string
	for _, r := range s.Validate(object) {
		if texts = append(texts, r.String()); r.ApplyOnly {
			texts[len(texts)-1] += " (apply)"
		}
	}
	return strings.Join(texts, "; ")
}

var gearSpecs = map[string]string{
	`{teeth: 3}`: "",
	`{teeth: 50, ratio: 0.3, metal: "On", period: 5m, note: null, speed: null, size: 5, address: "::1"}`: "",
	`{teeth: 3, extra: {a: null}, drive: {belt: x}, ports: [{port: 1}, {port: 1, protocol: UDP}]}`:       "",
	`{teeth: many, unknown: 1}`: "",

	`{}`:                            "spec.teeth: is required",
	`{teeth: null}`:                 "spec.teeth: is required",
	`{teeth: 51}`:                   "spec.teeth: 51: must be at most 50",
	`{teeth: 2}`:                    "spec.teeth: 2: must be at least 3",
	`{teeth: 3, ratio: 0}`:          "spec.ratio: 0: must be more than 0",
	`{teeth: 3, ratio: 0.25}`:       "spec.ratio: 0.25: must be a multiple of 0.1",
	`{teeth: 3, metal: brass}`:      `spec.metal: "brass": must be one of "Brass", "On"`,
	`{teeth: 3, metal: null}`:       "spec.metal: must be a string, not null (apply)",
	`{teeth: 3, tags: null}`:        "spec.tags: must be a list, not null (apply)",
	`{teeth: 3, limits: null}`:      "spec.limits: must be a map, not null (apply)",
	`{teeth: 3, limits: {a: null}}`: "spec.limits.a: must be an integer, not null (apply)",
	`{teeth: 3, period: 1min}`:      `spec.period: "1min": must match ^[0-9]+(s|m) ?$`,
	`{teeth: 3, period: 1000s}`:     `spec.period: "1000s": must have at most 4 characters`,
	`{teeth: 3, size: half}`:        `spec.size: "half": must match ^[0-9]+%$`,
	`{teeth: 3, tags: [a, b, c]}`:   "spec.tags: must have at most 2 items",
	`{teeth: 3, tags: [a, a]}`:      `spec.tags[1]: "a": repeats an earlier item`,
	`{teeth: 3, tags: [null]}`:      "spec.tags[0]: must be a string, not null",
	`{teeth: 3, limits: {a: 10}}`:   "spec.limits.a: 10: must be at most 9",
	`{teeth: 3, drive: {}}`:         "spec.drive: needs one of belt, chain",

	`{teeth: 3, drive: {belt: a, chain: b}}`:                   `spec.drive.chain: "b": may not be set beside belt`,
	`{teeth: 3, drive: {belt: a, chain: null}}`:                "spec.drive.chain: must be a string, not null (apply)",
	`{teeth: 3, ports: [{port: 1}, {port: 1, protocol: TCP}]}`: "spec.ports[1]: repeats the port and protocol of an earlier item",
}

func TestValidate(t *testing.T) {
	s := withCRD(gearCRD)
	for spec, want := range gearSpecs {
		if got := refusalsIn(t, s, "{apiVersion: example.com/v1, kind: Gear, status: {}, spec: "+spec+"}"); got != want {
			t.Errorf("%s: got %q, want %q", spec, got, want)
		}
	}
}

func TestServedVersions(t *testing.T) {
	s := withCRD(gearCRD)
	if got := s.Installed(); !slices.Equal(got, []string{"example.com/v1", "example.com/v1/Gear"}) {
		t.Errorf("crds/ installs %v", got)
	}
	for object, refused := range map[string]bool{
		"{apiVersion: example.com/v1, kind: Gear}":                false,
		"{apiVersion: example.com/v1beta1, kind: Gear}":           true,
		"{apiVersion: example.com/v2, kind: Gear}":                true,
		"{apiVersion: example.org/v2, kind: Gear}":                false,
		"{apiVersion: cert-manager.io/v1alpha2, kind: Issuer}":    false,
		"{apiVersion: networking.k8s.io/v1beta7, kind: Ingress }": false,
	} {
		if got := refusalsIn(t, s, object); strings.HasPrefix(got, "apiVersion: ") != refused {
			t.Errorf("%s: got %q", object, got)
		}
	}
}

func TestSampleSuitsItsType(t *testing.T) {
	gear, _ := withCRD(gearCRD).Lookup("example.com/v1", "Gear")
	for _, path := range []string{"spec.teeth", "spec.metal", "spec.speed", "spec.ports.[]", "status"} {
		if part := typeAt(gear, path); part.Validate(part.Sample(2)) != nil {
			t.Errorf("%s refuses its own sample %v", path, part.Sample(2))
		}
	}
}

func TestCatalogue(t *testing.T) {
	var s *Schemas
	for _, c := range []struct{ apiVersion, kind, spec, want string }{
		{"monitoring.coreos.com/v1", "ServiceMonitor", "{selector: {}, endpoints: [{interval: 30s}]}", ""},
		{"monitoring.coreos.com/v1", "ServiceMonitor", "{selector: {}, endpoints: [{interval: 1min}]}", "spec.endpoints[0].interval"},
		{"cert-manager.io/v1", "Certificate", "{issuerRef: {name: a}}", "spec.secretName"},
		{"gateway.networking.k8s.io/v1", "HTTPRoute", "{rules: [{matches: [{path: {type: Prefix}}]}]}", "spec.rules[0].matches[0].path.type"},
		{"gateway.networking.k8s.io/v1", "Gateway", "{gatewayClassName: a, addresses: [{value: 10.0.0.1}], listeners: [{name: a, port: 80, protocol: HTTP}]}", ""},
		{"networking.istio.io/v1", "DestinationRule", "{host: a, trafficPolicy: {loadBalancer: {simple: RANDOM}}}", ""},
		{"networking.istio.io/v1", "DestinationRule", "{host: a, trafficPolicy: {loadBalancer: {simple: RANDOM, consistentHash: {}}}}", "spec.trafficPolicy.loadBalancer.consistentHash"},
	} {
		got := refusalsIn(t, s, "{apiVersion: "+c.apiVersion+", kind: "+c.kind+", spec: "+c.spec+"}")
		if path, _, _ := strings.Cut(got, ":"); path != c.want {
			t.Errorf("%s %s: got %q, want %q", c.kind, c.spec, got, c.want)
		}
	}
}

// TestCatalogueIsReadWhole compares what outlines make of each entry with what the decoder does.
func TestCatalogueIsReadWhole(t *testing.T) {
	var compare func(at string, got *Type, want map[string]any)
	compare = func(at string, got *Type, want map[string]any) {
		c := got.Constraints()
		enum, _ := want["enum"].([]any)
		required, _ := want["required"].([]any)
		pattern, _ := want["pattern"].(string)
		if len(c.Enum) != len(enum) || len(c.Required) != len(required) || c.Pattern != pattern || asJSON(c.Default) != asJSON(want["default"]) {
			t.Errorf("%s: got %+v", at, c)
		}
		if want["description"] != nil || want["x-kubernetes-validations"] != nil {
			t.Errorf("%s holds more than facts", at)
		}
		if items, ok := want["items"].(map[string]any); ok && want["x-kubernetes-preserve-unknown-fields"] == nil {
			compare(at+"[]", got.Elem(), items)
		}
		properties, _ := want["properties"].(map[string]any)
		for name, property := range properties {
			if !slices.Contains([]string{"metadata", "status"}, name) {
				compare(at+"."+name, got.part(name), property.(map[string]any))
			}
		}
	}
	for id, entry := range catalogue() {
		var crd struct {
			Spec struct {
				Versions []struct {
					Schema struct{ OpenAPIV3Schema map[string]any }
				}
			}
		}
		charttest.Must(t, yaml.Unmarshal([]byte(entry().Texts()[0]), &crd))
		compare(id.kind, catalogued(id).versions()[0].root(), crd.Spec.Versions[0].Schema.OpenAPIV3Schema)
	}
}
