package flow

import (
	"slices"

	"github.com/gobwas/glob"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
)

// FileRequest is a known path or pattern that a method of .Files is given.
type FileRequest struct {
	// Place has the condition under which the call gets this path.
	Place
	Call  *Call
	Chart *chart.Chart
	Path  string
	Found bool
}

// newFiles returns .Files, or the part of it that Glob picked.
func (e *interp) newFiles(c *chart.Chart, paths []string) *sym.Value {
	v := e.Files(c.FullName, paths)
	e.filesOf[v] = c
	return v
}

func filesIn(files *sym.Value) []sym.Member {
	members := make([]sym.Member, len(files.Entries))
	for i, entry := range files.Entries {
		members[i] = sym.Member{Key: entry.Key, When: cond.True, Value: entry.Value}
	}
	return members
}

func (e *interp) filesMember(files *sym.Value, key string) (result *sym.Value, doubtful bool) {
	switch key {
	case "Get", "GetBytes", "Lines", "Glob":
		return e.FilesMethod(files, key), false
	case "AsConfig", "AsSecrets":
		text := e.Result(sym.FilesName+"."+key, values.String, files)
		if len(files.Entries) > 1 || key == "AsConfig" && len(files.Entries) > 0 {
			text.Traits |= sym.Newline
		}
		text.Assume(true)
		return text, false
	}
	if i := slices.IndexFunc(files.Entries, func(file sym.Entry) bool { return file.Key == key }); i >= 0 {
		return files.Entries[i].Value, false
	}
	return e.Opaque(values.Any), true
}

func (e *interp) filesMethod(call *Call, method *sym.Value, arg sym.Case) *sym.Value {
	files := method.Args[0]
	kinds := map[string]values.Kind{sym.GetFileName: values.String, sym.LinesName: values.List}[method.Name]
	if kinds == 0 {
		kinds = values.Object | values.Map | values.List
	}
	unknown := e.Result(method.Name, kinds, arg.Value)
	unknown.Traits |= sym.FileText
	value, _ := e.Default(arg.Value)
	path, known := value.(string)
	if !known {
		return unknown
	}
	c := e.filesOf[files]
	var result *sym.Value
	if method.Name == sym.GlobName {
		result = e.newFiles(c, matching(files, path))
	} else if result = e.Empty; c.Files[path] != nil {
		result = e.Constant(c.Files[path].Text)
		result.Name, result.Traits = sym.GetFileName, result.Traits|sym.FileText
		e.fileOf[result] = c.Files[path]
	}
	when := e.Conds.And(e.when, e.Conds.And(arg.When, e.Unchanged(arg.Value)))
	found := c.Files[path] != nil || len(result.Entries) > 0
	e.FileRequests = append(e.FileRequests, FileRequest{Place{e.frame, call.Node, when}, call, c, path, found})
	switch {
	case method.Name != sym.GetFileName && method.Name != sym.GlobName:
		return unknown
	case arg.Value.Form != sym.Const:
		return e.Choose(e.Unchanged(arg.Value), result, unknown)
	}
	return result
}

// matching returns the paths that Glob picks. A pattern that does not compile picks all, as in Helm.
func matching(files *sym.Value, pattern string) []string {
	g, err := glob.Compile(pattern, '/')
	var paths []string
	for _, entry := range files.Entries {
		if err != nil || g.Match(entry.Key) {
			paths = append(paths, entry.Key)
		}
	}
	return slices.Clip(paths)
}
