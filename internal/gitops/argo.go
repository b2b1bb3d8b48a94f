package gitops

import (
	"cmp"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart/source"
)

// readArgo adds a release for each source of an Application that is a chart.
func (r *repository) readArgo(m manifest) {
	sources := m.get("spec", "sources").items()
	if len(sources) == 0 {
		sources = []node{m.get("spec", "source")}
	}
	for _, from := range sources {
		helm := from.get("helm")
		d := r.newDraft(m, cmp.Or(helm.text("releaseName"), m.name()), cmp.Or(helm.text("namespace"), m.text("spec", "destination", "namespace")))
		root, ok := d.findArgoChart(from)
		if !ok {
			continue
		}
		d.release.Applied, d.release.SkipSchema = true, helm.isTrue("skipSchemaValidation")
		d.release.KubeVersion, d.release.APIVersions = helm.text("kubeVersion"), helm.get("apiVersions").texts()
		for _, item := range helm.get("valueFiles").items() {
			d.addValueFile(item, root, helm.isTrue("ignoreMissingValueFiles"))
		}
		d.addArgoValues(helm)
		d.addParameters(helm, root)
		d.finish()
	}
}

// findArgoChart sets the release's chart, and reports whether the source is a chart that is at hand.
// root is that of this repository, if the chart is in it.
func (d *draft) findArgoChart(from node) (root string, ok bool) {
	url, dir := from.text("repoURL"), from.get("path")
	p := published{from.text("chart"), strings.TrimPrefix(from.text("targetRevision"), "*"), url, from.get("chart").Key}
	switch {
	case p.name != "":
		if url != "" && !strings.Contains(url, "://") {
			p.url = "oci://" + url
		}
		d.release.Chart, ok = d.stored(p)
	case from.get("plugin").exists() || from.get("kustomize").exists() || from.get("directory").exists() || !dir.exists():
	case strings.HasPrefix(url, "oci://") && from.get("helm").exists():
		p.url, p.name = path.Split(url)
		p.at = from.get("repoURL").Key
		d.release.Chart, ok = d.stored(p)
	default:
		// A folder of another repository is known to be a chart only by the settings for Helm.
		if root, ok = d.findInRepository(dir.text()); !ok && from.get("helm").exists() {
			d.release.Chart, ok = d.unpublished(dir.text(), dir.Key)
		}
	}
	return root, ok
}

// addValueFile adds an item of valueFiles: a path from the chart, from the root of its repository, or from that of the source $NAME.
func (d *draft) addValueFile(item node, root string, optional bool) {
	name := d.expand(item.text())
	dir, fromRoot := d.release.Chart, strings.HasPrefix(name, "$") || strings.HasPrefix(name, "/")
	if strings.Contains(name, "://") || strings.Contains(name, "${") {
		d.lacks(item.Key, item.text())
		return
	}
	if fromRoot {
		_, name, _ = strings.Cut(name, "/")
		// The folder tells whether the source is this repository.
		base, _ := doublestar.SplitPattern(name)
		var ok bool
		if root, _, ok = inRepository(d.from, name, isFile); !ok {
			root, _, ok = inRepository(d.from, base, func(path string) bool { return base != "." && isDir(path) })
		}
		if dir = root; !ok {
			d.lacks(item.Key, item.text())
			return
		}
	}
	var paths []string
	if isDir(dir) && (fromRoot || strings.ContainsAny(name, "*?[")) {
		paths, _ = doublestar.FilepathGlob(filepath.Join(dir, filepath.FromSlash(name)), doublestar.WithFilesOnly()) // A bad pattern matches nothing.
	}
	found := false
	for _, path := range paths {
		if source.Within(cmp.Or(root, dir), path) && isFile(path) {
			found = true
			d.addFile(path)
		}
	}
	if !found && (fromRoot || !d.addFromChart(name, root)) && !optional {
		d.missFile(item)
	}
}

// addArgoValues adds the inline values. valuesObject takes the place of values.
func (d *draft) addArgoValues(helm node) {
	object, text := helm.get("valuesObject"), helm.get("values")
	switch {
	case object.exists():
		d.addInline(object)
		if text.exists() {
			d.notify(text.Key, "Argo CD ignores values where there is a valuesObject")
		}
	case values.KindOf(text.Value) == values.String:
		d.add(embedded(text, text.text()))
	case text.exists():
		d.refuse(text.Key, "field-type", "values must be a string: write values: | or valuesObject")
	}
}

// addParameters adds the parameters as Helm applies them: those of --set, then --set-string, then --set-file.
func (d *draft) addParameters(helm node, root string) {
	for _, forced := range []bool{false, true} {
		for _, parameter := range helm.get("parameters").items() {
			if parameter.isTrue("forceString") != forced {
				continue
			}
			assignment := []string{parameter.text("name") + "=" + escapeCommas(d.expand(parameter.text("value")))}
			flags := values.Flags{Set: assignment}
			if forced {
				flags = values.Flags{SetString: assignment}
			}
			d.add(d.assignment(parameter.Key, parameter.get("value").Span, flags, false))
		}
	}
	for _, parameter := range helm.get("fileParameters").items() {
		path := filepath.Join(d.release.Chart, filepath.FromSlash(parameter.text("path")))
		if root != "" && source.Within(root, path) && isFile(path) {
			d.add(d.assignment(parameter.Key, source.Span{}, values.Flags{SetFile: []string{parameter.text("name") + "=" + escapeCommas(path)}}, false))
		} else {
			d.lacks(parameter.Key, parameter.text("path"))
		}
	}
}

// escapeCommas keeps a value in one piece, unless it is a list in braces.
func escapeCommas(value string) string {
	if strings.HasPrefix(value, "{") && strings.HasSuffix(value, "}") {
		return value
	}
	return strings.NewReplacer(`\,`, `\,`, ",", `\,`).Replace(value)
}

var buildVariable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{?((?:ARGOCD|KUBE)_\w+)\}?`) })

// expand fills in the variables of Argo CD's build environment. One that only Argo CD knows is left as ${NAME}.
func (d *draft) expand(text string) string {
	return buildVariable().ReplaceAllStringFunc(text, func(variable string) string {
		switch name := strings.Trim(variable, "${}"); name {
		case "ARGOCD_APP_NAME":
			return d.from.name()
		case "ARGOCD_APP_NAMESPACE":
			return d.release.Namespace
		default:
			return "${" + name + "}"
		}
	})
}
