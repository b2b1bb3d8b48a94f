package driver

import (
	"slices"

	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/rules"
	"github.com/chartlint/chartlint/rules/lint"
)

// staleEntries counts the entries of the jobs' baselines that match no finding. Those
// of a chart that was not linted, or of a rule that did not run, may still be needed.
func staleEntries(jobs []*job) int {
	users := map[string][]*job{}
	for _, j := range jobs {
		if j.err == nil && j.setup.baseline != nil {
			users[j.setup.config.Baseline] = append(users[j.setup.config.Baseline], j)
		}
	}
	stale := 0
	for _, jobs := range users {
		var found []lint.Finding
		for _, j := range jobs {
			found = append(found, j.beforeBaseline...)
		}
		stale += jobs[0].setup.baseline.Stale(distinct(found), func(path, rule string) bool {
			return slices.ContainsFunc(jobs, func(j *job) bool {
				return source.Within(j.path, path) && slices.Contains(j.options.Rules, rules.Lookup(rule))
			})
		})
	}
	return stale
}
