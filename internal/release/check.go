package release

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"helm.sh/helm/v3/pkg/chartutil"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/internal/prove"
	"github.com/chartlint/chartlint/internal/setting"
	"github.com/chartlint/chartlint/rules/lint"
	"github.com/chartlint/chartlint/rules/yaml"
)

// check is one release on its way to its findings.
type check struct {
	Release
	chart   *Chart
	options Options
	render  func(prove.Release) (*prove.Rendering, error)

	// root holds all the user's values. own is the layer of a wrapper's values.yaml among them, or nil.
	root *setting.Node
	own  *setting.Layer
	// base is the release as it is given, and outcomes are those under changed values.
	base     *outcome
	outcomes map[probe]*outcome
	// withOwn is the same release with a wrapper's values.yaml as own, once that is needed.
	withOwn *check
	// secret is what secretKeys has returned.
	secret []*setting.Node
	// renders counts those made so far, and stopped is set once no more are to be.
	renders int
	stopped bool

	verdicts []verdict
	// unread are the outermost keys that nothing reads.
	unread   []*setting.Node
	findings []lint.Finding
	notices  []string
}

func (c *check) run() error {
	if c.chart.IsLibrary() {
		return fmt.Errorf("%s: a library chart cannot be installed", c.chart.Path)
	}
	given, err := c.merge()
	if err != nil || !c.readValues() {
		return err
	}
	c.checkNames()
	asked := c.request(given.Values(nil))
	asked.Bare, asked.Detail = c.Defaults == Replaced, true
	rendering, err := c.render(asked)
	if limit, ok := errors.AsType[*prove.LimitError](err); ok {
		return fmt.Errorf("%s: %w, so the release was not checked", c.label(), limit)
	} else if err != nil {
		return err
	}
	if err := c.unfetched(rendering.Absent); err != nil {
		return err
	}
	c.base = c.inspect(rendering, true)
	if c.own == nil {
		c.outcomes[probeOf(nil, nil, false)] = c.base
	}
	c.checkSchemas()
	c.blameAll()
	c.reportVerdicts()
	c.checkUnread()
	c.checkScalars()
	c.checkSwitches()
	c.maskFiles()
	return nil
}

// merge sets root and own, and returns the values that Helm is given, which are without own.
func (c *check) merge() (given *setting.Node, err error) {
	if given, err = setting.Merge(c.Layers); err != nil {
		return nil, err
	}
	c.root = given
	if c.chart.Values == nil || c.Defaults != OfWrapper || !IsWrapper(c.chart.Chart) {
		return given, nil
	}
	if c.own, err = setting.Read(c.options.Helm, c.chart.Values); err == nil {
		c.root, err = setting.Merge(append([]*setting.Layer{c.own}, c.Layers...))
	}
	return given, err
}

// label names the release in an error.
func (c *check) label() string {
	if c.At.File == nil || c.At.File == c.chart.Values {
		return c.chart.Path
	}
	return fmt.Sprintf("%s:%d: %s", c.At.File.Path, c.At.From().Line, c.chart.Name)
}

// readValues reports what is wrong with the files themselves, and whether Helm gets past them.
func (c *check) readValues() (readable bool) {
	layers := c.Layers
	if c.own != nil {
		c.At, layers = cmp.Or(c.At, c.own.At), append([]*setting.Layer{c.own}, layers...)
	}
	readable = true
	for _, l := range layers {
		for _, repeat := range l.Repeats {
			c.report("duplicate-key", yaml.RepeatedValue(repeat))
		}
		if l.Problem != nil {
			readable = false
			c.findings = append(c.findings, Unreadable(*l.Problem))
		}
	}
	for _, each := range c.chart.All() {
		for _, problem := range each.Problems {
			readable = false
			c.report("chart-metadata", lint.Finding{Severity: lint.Error, Span: problem.Span, Message: problem.Message})
		}
	}
	return readable
}

// checkNames reports a name or a namespace that is refused, and goes on under one that is not, since most objects would repeat the fault.
func (c *check) checkNames() {
	if err := chartutil.ValidateReleaseName(c.Name); err != nil {
		c.report("object-name", lint.Finding{
			Severity: lint.Error, Span: c.anchor(source.Span{}),
			Message: fmt.Sprintf("Helm refuses the release name %q", c.Name),
			Help:    "use at most 53 lower-case letters, digits, dashes and dots, with a letter or a digit at each end",
		})
		c.Name = "release-name"
	}
	if c.Namespace != "" && validation.IsDNS1123Label(c.Namespace) != nil {
		c.report("object-name", lint.Finding{
			Severity: lint.Error, Span: c.anchor(source.Span{}),
			Message: fmt.Sprintf("the cluster refuses the namespace %q", c.Namespace),
			Help:    "use at most 63 lower-case letters, digits and dashes, with a letter or a digit at each end",
		})
		c.Namespace = "default"
	}
}

func (c *check) notify(format string, args ...any) {
	if notice := fmt.Sprintf(format, args...); !slices.Contains(c.notices, notice) {
		c.notices = append(c.notices, notice)
	}
}
