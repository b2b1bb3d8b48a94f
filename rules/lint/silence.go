package lint

import (
	"fmt"
	"strings"

	"github.com/chartlint/chartlint/analyzers/usage"
)

// Silences returns a notice for each part of a chart that something unknown keeps some of the rules from judging.
func Silences(rules []*Rule, facts *Facts) []string {
	var order []usage.Silence
	silent := map[usage.Silence][]string{}
	for _, rule := range rules {
		if rule.Silences == nil {
			continue
		}
		for _, s := range rule.Silences(facts.Usage) {
			if silent[s] == nil {
				order = append(order, s)
			}
			silent[s] = append(silent[s], rule.Name)
		}
	}
	notices := make([]string, len(order))
	for i, s := range order {
		names, last := silent[s], len(silent[s])-1
		subject := names[last] + " does"
		if last > 0 {
			subject = strings.Join(names[:last], ", ") + " and " + names[last] + " do"
		}
		notices[i] = fmt.Sprintf("%s not check %s: %s", subject, s.Reach, s.Cause)
	}
	return notices
}
