package driver

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/chart/syntax"
	"github.com/chartlint/chartlint/rules/lint"
)

// maxCrashes is the most templates that are left out of one chart. Each costs a few more analyses.
const maxCrashes = 8

// analyzeAround analyses a chart on which the analysis has crashed, without the templates that make it crash.
// A panic in a rule does not tell which those are, so it searches by halves. It returns nil if they are
// too many, or if the crash needs no template.
func (j *job) analyzeAround(loader *chart.Loader, crashed *chart.Chart, crash error) *lint.Facts {
	// Helpers come first, so that the search keeps them while it leaves their callers out.
	var helpers, suspects, culprits []string
	for _, t := range crashed.TemplatesInOrder() {
		if t.IsPartial() {
			helpers = append(helpers, t.File.Path)
		} else {
			suspects = append(suspects, t.File.Path)
		}
	}
	suspects = slices.Concat(helpers, suspects)
	if _, err := j.analyzeWithout(loader, suspects); err != nil {
		return nil
	}
	var notices []lint.Notice
	for range maxCrashes {
		last := sort.Search(len(suspects)-1, func(i int) bool {
			_, err := j.analyzeWithout(loader, slices.Concat(culprits, suspects[i+1:]))
			return err != nil
		})
		culprits = append(culprits, suspects[last])
		notices = append(notices, lint.Notice{Chart: j.path, Message: fmt.Sprintf(
			"%s was not checked, because of a bug in chartlint: %s", source.Relative(j.path, suspects[last]), strings.TrimPrefix(crash.Error(), j.path+": "))})
		var facts *lint.Facts
		if facts, crash = j.analyzeWithout(loader, culprits); crash == nil {
			j.notices = append(j.notices, notices...)
			return facts
		}
	}
	return nil
}

// analyzeWithout analyses the job's chart as if the templates at some paths did not parse, though with no finding for that.
func (j *job) analyzeWithout(loader *chart.Loader, omitted []string) (facts *lint.Facts, err error) {
	err = guard(j.path, func() error {
		c, err := loader.For(j.options.Helm).Load(j.path)
		if err != nil {
			return err
		}
		for _, t := range c.TemplatesInOrder() {
			if slices.Contains(omitted, t.File.Path) {
				unparsed := &syntax.Tree{Text: t.File.Text}
				t.Tree = func() *syntax.Tree { return unparsed }
			}
		}
		facts = j.analyze(c)
		return nil
	})
	return facts, err
}
