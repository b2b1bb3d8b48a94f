package chart

import (
	"fmt"
	"net/mail"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/Masterminds/semver/v3"
	helmchart "helm.sh/helm/v3/pkg/chart"
	"sigs.k8s.io/yaml"

	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "chart-metadata",
	Group:    lint.Charts,
	Severity: lint.Error,
	Summary:  "A `Chart.yaml` that Helm refuses",
	Doc: `Reports, each at its line, what stops Helm from loading the chart: a missing name, a version that is
not SemVer, a field of the wrong type, two dependencies under one name, a broken lock file or
` + "`.helmignore`" + `, something in ` + "`charts/`" + ` that is not a chart.

It also reports what ` + "`helm lint`" + ` fails: a version written as a number, a bad address, fields that
need ` + "`apiVersion: v2`" + `, and a chart in ` + "`charts/`" + ` that no dependency declares. An ` + "`appVersion`" + ` that YAML
changes is left to ` + "`lossy-scalar`.\n\n" +
		"For Helm 4 it reports a `values.yaml` in UTF-16, and a `templates` or `crds` that is not a folder.",
	Wrong: `-- Chart.yaml --
apiVersion: v2
name: demo
version: latest
`,
	Right: `-- Chart.yaml --
apiVersion: v2
name: demo
version: 1.0.0
`,
	Check: checkChartMetadata,
})

func checkChartMetadata(p *lint.Pass) {
	for _, c := range p.Chart.Linted() {
		for _, problem := range c.Problems {
			p.Report(lint.Finding{Span: problem.Span, Message: problem.Message})
		}
		checkChartFiles(p, c)
		if !c.Unreadable {
			m := manifestCheck{p, c}
			m.versions()
			m.addresses()
			m.undeclaredSubcharts()
		}
	}
}

// checkChartFiles reports the files whose name or encoding Helm 4 refuses.
func checkChartFiles(p *lint.Pass, c *chart.Chart) {
	if p.Helm == 3 {
		return
	}
	for _, name := range []string{"templates", "crds"} {
		if file := c.Files[name]; file != nil {
			p.Report(lint.Finding{Span: file.Span(0, 0), Message: name + " must be a folder, and Helm 4's lint fails a file of that name"})
		}
	}
	if c.Values != nil && source.IsUTF16(c.Values.Text) {
		p.Report(lint.Finding{Span: c.Values.Span(0, 0), Message: "this file is saved as UTF-16, which Helm 4 cannot load", Help: "save it as UTF-8"})
	}
}

// manifestCheck holds the checks of a Chart.yaml that go beyond loading it.
type manifestCheck struct {
	pass *lint.Pass
	*chart.Chart
}

func (m manifestCheck) report(message, help string, path ...string) {
	span := chart.Locate(m.Manifest, path...)
	if !slices.ContainsFunc(m.Problems, func(p chart.Problem) bool { return p.Span == span && span.Start > 0 }) {
		m.pass.Report(lint.Finding{Span: span, Message: message, Help: help})
	}
}

func (m manifestCheck) versions() {
	// Meta has lost what was absent, and what was not a string.
	var written map[string]any
	if yaml.Unmarshal([]byte(m.Manifest.Text), &written) != nil {
		return
	}
	m.apiVersion(written["apiVersion"] != nil)
	for _, key := range []string{"version", "appVersion"} {
		value, present := written[key]
		if _, isString := value.(string); !present || isString {
			continue
		}
		_, text, _ := strings.Cut(chart.Locate(m.Manifest, key).Text(), ":")
		text, _, _ = strings.Cut(text, " #")
		if text = strings.TrimSpace(text); key == "version" || value == nil || text == m.Meta.AppVersion {
			m.report(key+" is not a string, which helm lint fails", fmt.Sprintf("write %s: %q", key, text), key)
		}
	}
	if v, err := semver.NewVersion(m.Meta.Version); err == nil && v.Equal(semver.New(0, 0, 0, "0", "")) {
		m.report("the version must be above 0.0.0-0", "", "version")
	}
	// Helm looks at the kubeVersion of the chart being installed only.
	if m.Meta.KubeVersion != "" && m.Parent == nil {
		if _, err := semver.NewConstraint(m.Meta.KubeVersion); err != nil {
			m.report(fmt.Sprintf("kubeVersion %q is not a version range, so no cluster matches it", m.Meta.KubeVersion), `write a range such as ">=1.25.0-0"`, "kubeVersion")
		}
	}
}

func (m manifestCheck) apiVersion(present bool) {
	const help = "write apiVersion: v2"
	switch version := m.Meta.APIVersion; {
	case version == helmchart.APIVersionV2:
	case !present:
		m.report("apiVersion is required", help)
	case version != helmchart.APIVersionV1:
		m.report(fmt.Sprintf("apiVersion %q is neither v1 nor v2", version), help, "apiVersion")
	default:
		if m.Meta.Type != "" {
			m.report("a chart of apiVersion v1 cannot have a type", help, "type")
		}
		if len(m.Meta.Dependencies) > 0 && m.Requirements == m.Manifest {
			m.report("a chart of apiVersion v1 lists its dependencies in requirements.yaml", help, "dependencies")
		}
	}
}

func (m manifestCheck) addresses() {
	const help = "write a whole URL, with https://"
	// Loading turns the line breaks in Meta into spaces, and helm lint judges them as they are.
	var written helmchart.Metadata
	if yaml.Unmarshal([]byte(m.Manifest.Text), &written) != nil {
		return
	}
	if written.Icon != "" && !isAbsoluteURL(written.Icon) {
		m.report(fmt.Sprintf("the icon %q is not a URL", written.Icon), help, "icon")
	}
	for i, address := range written.Sources {
		if !isAbsoluteURL(address) {
			m.report(fmt.Sprintf("the source %q is not a URL", address), help, "sources", strconv.Itoa(i))
		}
	}
	for i, person := range written.Maintainers {
		switch item := strconv.Itoa(i); {
		case person == nil:
		case person.Name == "":
			m.report("this maintainer has no name", "", "maintainers", item)
		case person.Email != "" && !isEmail(person.Email):
			m.report(fmt.Sprintf("%q is not an email address", person.Email), "", "maintainers", item, "email")
		case person.URL != "" && !isWebAddress(person.URL):
			m.report(fmt.Sprintf("%q is not a URL", person.URL), help, "maintainers", item, "url")
		}
	}
}

func (m manifestCheck) undeclaredSubcharts() {
	for _, sub := range m.Subcharts {
		declared := slices.ContainsFunc(m.Meta.Dependencies, func(d *helmchart.Dependency) bool { return d != nil && d.Name == sub.Meta.Name })
		if !declared && sub.Meta.Name != "" {
			at := chart.Locate(m.Requirements, "dependencies")
			m.pass.ReportRepeat(lint.Finding{
				Span:    at,
				Message: fmt.Sprintf("the chart %s is in charts/ but not among the dependencies, which helm lint fails", sub.Meta.Name),
				Help:    "declare it, or remove it from charts/",
			}, lint.Repeat{Of: at})
		}
	}
}

func isAbsoluteURL(text string) bool {
	u, err := url.ParseRequestURI(text)
	return err == nil && u.Scheme != ""
}

// isWebAddress allows a bare domain and a few schemes, as helm lint does for a maintainer.
func isWebAddress(text string) bool {
	if !strings.Contains(text, "://") {
		if !strings.ContainsAny(text, ".:") {
			return false
		}
		text = "https://" + text
	}
	scheme, _, _ := strings.Cut(text, "://")
	u, err := url.Parse(text)
	return err == nil && slices.Contains([]string{"http", "https", "ws", "wss", "ftp", "tcp", "udp"}, scheme) &&
		u.Host != "" && !strings.HasPrefix(u.Host, ".") && !strings.Contains(text, " ")
}

func isEmail(text string) bool {
	address, err := mail.ParseAddress(text)
	if err != nil || address.Name != "" || strings.ContainsAny(text, "<>") {
		return false
	}
	// The domain is a host's name, which ends in a letter.
	domain := text[strings.LastIndexByte(text, '@')+1:]
	return strings.Contains(domain, ".") && !strings.ContainsAny(domain, "!#$%&'()*+/=?[]^`{|} ") && strings.TrimRight(domain, "-_~0123456789") == domain
}
