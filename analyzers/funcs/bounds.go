package funcs

import "strings"

const (
	// maxSize is the most data, roughly in bytes, that goes into or comes out of a fold.
	maxSize = 64 << 10
	// itemSize is what an entry of a list or map counts for, besides its text.
	itemSize = 32
	maxDepth = 32
	// maxCount is the greatest number that may set the length of a result.
	maxCount = maxSize / itemSize
	// maxPattern is the longest regular expression.
	maxPattern = 1 << 10
)

func size(args []any) int {
	total := 0
	for _, arg := range args {
		if total += sizeOf(arg, maxSize-total, 0); total > maxSize {
			break
		}
	}
	return total
}

// sizeOf measures a value, and stops once it is past the budget. So does
// anything that is not plain.
func sizeOf(v any, budget, depth int) int {
	total := itemSize
	switch v := v.(type) {
	case nil, bool, int, int64, float64:
	case string:
		total += len(v)
	case []any:
		for _, item := range v {
			if total > budget || depth > maxDepth {
				return maxSize + 1
			}
			total += sizeOf(item, budget-total, depth+1)
		}
	case map[string]any:
		for key, item := range v {
			if total > budget || depth > maxDepth {
				return maxSize + 1
			}
			total += len(key) + sizeOf(item, budget-total, depth+1)
		}
	default:
		return maxSize + 1
	}
	return total
}

// bounds has a test for each function whose result may be far larger than its
// arguments. An argument of the wrong type passes, and fails in the call.
func bounds() map[string]func([]any) bool {
	indent := func(args []any) bool { return product(number(args[0]), strings.Count(text(args[1]), "\n")+1) }
	pattern := func(args []any) bool { return len(text(args[0])) <= maxPattern }
	substitute := func(args []any) bool { return pattern(args) && product(len(text(args[1]))+1, len(text(args[2]))) }
	noAlias := func(args []any) bool {
		return !strings.Contains(text(args[0]), "&") || !strings.Contains(text(args[0]), "*")
	}
	return map[string]func([]any) bool{
		"indent": indent, "nindent": indent,
		"until": smallNumbers, "untilStep": smallNumbers, "seq": smallNumbers,
		"fromYaml": noAlias, "fromYamlArray": noAlias,
		"regexMatch": pattern, "mustRegexMatch": pattern,
		"regexFind": pattern, "mustRegexFind": pattern,
		"regexFindAll": pattern, "mustRegexFindAll": pattern,
		"regexSplit": pattern, "mustRegexSplit": pattern,
		"regexReplaceAll": substitute, "mustRegexReplaceAll": substitute,
		"regexReplaceAllLiteral": substitute, "mustRegexReplaceAllLiteral": substitute,
		"printf":   smallFormat,
		"repeat":   func(args []any) bool { return product(number(args[0]), len(text(args[1]))) },
		"wrapWith": func(args []any) bool { return product(len(text(args[1])), len(text(args[2]))) },
		"join":     func(args []any) bool { return product(len(text(args[0])), size(args[1:])/itemSize) },
		"replace": func(args []any) bool {
			return product(strings.Count(text(args[2]), text(args[0])), len(text(args[1])))
		},
	}
}

func text(v any) string {
	s, _ := v.(string)
	return s
}

func number(v any) int {
	n, _ := v.(int)
	return n
}

func product(a, b int) bool { return b == 0 || a <= maxSize/b }

func smallNumbers(args []any) bool {
	for _, arg := range args {
		if n := number(arg); n < -maxCount || n > maxCount {
			return false
		}
	}
	return true
}

// smallFormat bounds what the verbs of a printf format add: a width pads every
// item of its argument, and an index prints an argument again.
func smallFormat(args []any) bool {
	var padding, repeats, digits int
	inVerb := false
	for _, c := range text(args[0]) {
		if inVerb && '0' <= c && c <= '9' {
			if digits = digits*10 + int(c-'0'); digits > maxCount {
				return false
			}
			continue
		}
		padding, digits = padding+digits, 0
		switch {
		case !inVerb:
			inVerb = c == '%'
		case c == '*':
			return false
		case c == '[':
			repeats++
		default:
			inVerb = strings.ContainsRune("+-# .]", c)
		}
	}
	return padding+repeats == 0 || product(padding, size(args[1:])/itemSize) && product(repeats, size(args[1:]))
}
