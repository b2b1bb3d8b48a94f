package release

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// engineError is an error of Helm's engine, taken apart.
type engineError struct {
	// expression is the innermost one that failed, and cause says why.
	expression, cause string
	// line is the one at fault in the text of a tpl call, if the error is within one.
	line string
	// unparsed is set for an error of the parser.
	unparsed bool
}

var (
	errorFrame = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?s)^.*(?:executing "[^"]*" at <(.*?)>|template: gotpl:\d+|^parse error at \(.*?\)): (?:error calling \w+: )?(.*)$`)
	})
	tplFrame = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?s)^.*(cannot parse template|tpl function execution for) ("(?:[^"\\]|\\.)*"): template: gotpl:(\d+)`)
	})
)

func readError(message string) engineError {
	e := engineError{cause: message, unparsed: strings.HasPrefix(message, "parse error")}
	if match := errorFrame().FindStringSubmatch(message); match != nil {
		e.expression, e.cause = match[1], match[2]
	}
	if match := tplFrame().FindStringSubmatch(message); match != nil {
		text, _ := strconv.Unquote(match[2]) // Helm quoted it
		number, _ := strconv.Atoi(match[3])
		// What was never closed shows only at the end of the text.
		lines := strings.Split(text, "\n")
		lines = lines[:min(number, len(lines))]
		for _, line := range lines {
			if strings.Contains(line, "{{") {
				e.line = strings.TrimSpace(line)
			}
		}
		e.unparsed = match[1] == "cannot parse template"
	}
	e.cause, _, _ = strings.Cut(e.cause, " started at ")
	return e
}

// isOfNil reports whether the error is one that an absent value brings about, in the chart's own text.
func (e engineError) isOfNil() bool {
	return e.line == "" && slices.ContainsFunc([]string{"nil", "invalid value", "got interface {}", "zero Value"}, func(sign string) bool {
		return strings.Contains(e.cause, sign)
	})
}

// rule names the rule that reports such an error when it lints a chart.
func (e engineError) rule() string {
	switch {
	case strings.HasPrefix(e.cause, "function ") && strings.HasSuffix(e.cause, " not defined"):
		return "unknown-function"
	case e.unparsed:
		return "syntax"
	case strings.HasPrefix(e.cause, "nil pointer"), strings.HasPrefix(e.cause, "can't evaluate field"):
		return "nil-deref"
	case strings.Contains(e.cause, "no template "), strings.HasPrefix(e.cause, "template ") && strings.HasSuffix(e.cause, " not defined"):
		return "undefined-template"
	}
	return "func-args"
}

// inPlainWords replaces Go's names for types.
func inPlainWords(cause string) string {
	if field, ok := strings.CutPrefix(cause, "can't evaluate field "); ok && !strings.Contains(field, "struct") {
		field, _, _ = strings.Cut(field, " ")
		return "it reads " + field + " from something that is not a map"
	}
	if field, ok := strings.CutPrefix(cause, "nil pointer evaluating interface {}."); ok {
		return "it reads " + field + " from something that is not set"
	}
	if name, ok := strings.CutPrefix(cause, "template: no template "); ok {
		return "nothing defines the template " + strings.TrimSuffix(name, ` associated with template "gotpl"`)
	}
	return strings.NewReplacer(
		"map[string]interface {}", "map", "[]interface {}", "list", "interface {}", "nothing", "float64", "number", "int64", "integer",
	).Replace(cause)
}
