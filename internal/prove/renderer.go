package prove

import (
	"context"
	"encoding/json"
	"errors"
	"strconv"
	"time"

	strictjson "sigs.k8s.io/json"

	"github.com/chartlint/chartlint/analyzers/values"
)

// Release is one install of a chart.
type Release struct {
	// Chart is the absolute path of a folder or archive.
	Chart           string
	Name, Namespace string
	Values          Values
	// Bare leaves out the values.yaml of the chart itself, though not those of its dependencies.
	Bare bool
	// KubeVersion, when empty, is the newest that the chart allows.
	KubeVersion string
	// APIVersions are served besides the built-in kinds of that version and those of crds/.
	APIVersions []string
	Upgrade     bool
	// Helm, when it is 4, lets the templates call mustToYaml and mustToToml. The engine is that of Helm 3.
	Helm int
	// Seed decides the random text. Renders with one seed differ only where their values make them.
	Seed byte

	// Only, unless empty, names the templates to run, as Helm does: chart/templates/x.yaml.
	Only []string
	// Detail asks for the parts of a Rendering that say so.
	Detail bool
}

// Rendering is what Helm's engine makes of a release. Schemas are not checked, and generated keys are not of RSA.
type Rendering struct {
	// Refusal says why Helm gives up before it runs a template. All else is then empty.
	Refusal string
	// Files holds the output of each template that ran to its end, by Helm's name for it.
	// A required value that is missing prints nothing there.
	Files map[string]string
	// Failures are in the order in which each template meets them. Helm stops at the first.
	Failures []Failure
	// Unrendered names the templates that were not run, because too many others had failed.
	Unrendered []string
	// KubeMinor is the minor version of the cluster that the templates saw.
	KubeMinor int

	// Values are those that the templates got. They need Detail, as the next two do.
	Values Values
	// Charts are the full names of the charts that are switched on, and Absent of those that are on but not there.
	Charts, Absent []string
}

// Failure is an error of a template.
type Failure struct {
	// Template is the file that was being parsed or run.
	Template string
	// Refused is set for required and fail. Message is then the chart's own, and otherwise Helm's.
	Refused bool
	Message string
	// Site is the template that holds the failing code, at Offset. It is empty when that is not known,
	// as for a refusal without Detail.
	Site   string
	Offset int
}

// Renderer renders releases, one at a time, in a child process as a Prover does. The child keeps its last
// chart loaded. The zero value is ready to use.
type Renderer struct {
	// Timeout and Memory, in bytes, limit each render. Zero means the default.
	Timeout time.Duration
	Memory  int64
	// Charts are the folders of the store from which absent dependencies are borrowed.
	Charts []string

	child process
}

// Render renders a release. The error is a *LimitError when the chart went past a limit.
func (r *Renderer) Render(ctx context.Context, release Release) (*Rendering, error) {
	r.child.timeout, r.child.memory = r.Timeout, r.Memory
	var reply rendered
	err := r.child.ask(ctx, order{Chart: release.Chart, Charts: r.Charts, Release: &release}, &reply)
	switch {
	case ctx.Err() != nil || err != nil:
		return nil, errors.Join(ctx.Err(), err)
	case reply.Limit != "":
		return nil, &LimitError{reply.Limit}
	}
	return &reply.Rendering, nil
}

// Close ends the child.
func (r *Renderer) Close() { r.child.stop() }

// rendered is the child's reply to a Release.
type rendered struct {
	Rendering
	// Limit says which limit the output is past.
	Limit string
}

// Values are a chart's values. Through JSON they keep the int64 of --set apart from the float64 of a file.
type Values map[string]any

// MarshalJSON writes each float64 with an exponent.
func (v Values) MarshalJSON() ([]byte, error) { return json.Marshal(markFloats(map[string]any(v))) }

// UnmarshalJSON reads a number with no exponent as an int64.
func (v *Values) UnmarshalJSON(data []byte) error {
	return strictjson.UnmarshalCaseSensitivePreserveInts(data, (*map[string]any)(v))
}

// GobEncode is MarshalJSON: gob has no form for a null.
func (v Values) GobEncode() ([]byte, error) { return v.MarshalJSON() }

// GobDecode is UnmarshalJSON.
func (v *Values) GobDecode(data []byte) error { return v.UnmarshalJSON(data) }

func markFloats(value any) any {
	if number, ok := value.(float64); ok {
		return json.Number(strconv.FormatFloat(number, 'e', -1, 64))
	}
	return values.MapEntries(value, markFloats)
}

// Documents cuts the output of a template into documents, as Helm does.
func Documents(output string) []string {
	var texts []string
	for _, d := range splitDocuments(output) {
		texts = append(texts, d.text)
	}
	return texts
}
