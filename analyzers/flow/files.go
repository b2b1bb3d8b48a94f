package flow

import (
	"slices"

	"github.com/gobwas/glob"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
)

// The Names of .Files and of its methods.
const (
	filesName   = ".Files"
	getFileName = ".Files.Get"
	linesName   = ".Files.Lines"
	globName    = ".Files.Glob"
	// contentName is the Name of the bytes that a range over .Files gives.
	contentName = "file"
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

// newFiles returns .Files, or the part of it that Glob picked. Its Entries hold the paths.
func (e *interp) newFiles(c *chart.Chart, paths []string) *Value {
	v := e.builtin(filesName, values.Object|values.Map)
	for _, path := range paths {
		content := e.result(contentName, values.Object, e.constant(path))
		content.Traits |= FileText
		v.Entries = append(v.Entries, Entry{Key: path, Value: content, When: cond.True})
		v.hash = combine(v.hash, content.hash)
	}
	v.Traits, v.hash = v.Traits|FileText, combine(v.hash, e.hashOf(c.FullName))
	e.filesOf[v] = c
	return v
}

func filesIn(files *Value) []Member {
	members := make([]Member, len(files.Entries))
	for i, entry := range files.Entries {
		members[i] = Member{entry.Key, cond.True, entry.Value}
	}
	return members
}

func (e *interp) filesMember(files *Value, key string) (result *Value, doubtful bool) {
	switch key {
	case "Get", "GetBytes", "Lines", "Glob":
		method := e.builtin(filesName+"."+key, values.Object)
		method.Args, method.hash = []*Value{files}, combine(method.hash, files.hash)
		return method, false
	case "AsConfig", "AsSecrets":
		text := e.result(filesName+"."+key, values.String, files)
		if len(files.Entries) > 1 || key == "AsConfig" && len(files.Entries) > 0 {
			text.Traits |= Newline
		}
		text.truth = cond.True + 1
		return text, false
	}
	return e.opaque(values.Any), true
}

func (e *interp) filesMethod(call *Call, method *Value, arg Case) *Value {
	files := method.Args[0]
	kinds := map[string]values.Kind{getFileName: values.String, linesName: values.List}[method.Name]
	if kinds == 0 {
		kinds = values.Object | values.Map | values.List
	}
	unknown := e.result(method.Name, kinds, arg.Value)
	unknown.Traits |= FileText
	value, _ := e.Default(arg.Value)
	path, known := value.(string)
	if !known {
		return unknown
	}
	c := e.filesOf[files]
	var result *Value
	if method.Name == globName {
		result = e.newFiles(c, matching(files, path))
	} else if result = e.empty; c.Files[path] != nil {
		result = e.constant(c.Files[path].Text)
		result.Name, result.Traits = getFileName, result.Traits|FileText
		e.fileOf[result] = c.Files[path]
	}
	when := e.Conds.And(e.when, e.Conds.And(arg.When, e.Unchanged(arg.Value)))
	found := c.Files[path] != nil || len(result.Entries) > 0
	e.FileRequests = append(e.FileRequests, FileRequest{Place{e.frame, call.Node, when}, call, c, path, found})
	switch {
	case method.Name != getFileName && method.Name != globName:
		return unknown
	case arg.Value.Form != Const:
		return e.choose(e.Unchanged(arg.Value), result, unknown)
	}
	return result
}

// matching returns the paths that Glob picks. A pattern that does not compile picks all, as in Helm.
func matching(files *Value, pattern string) []string {
	g, err := glob.Compile(pattern, '/')
	var paths []string
	for _, entry := range files.Entries {
		if err != nil || g.Match(entry.Key) {
			paths = append(paths, entry.Key)
		}
	}
	return slices.Clip(paths)
}
