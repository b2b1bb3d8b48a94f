package apiserver

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/phrase"
	"github.com/chartlint/chartlint/analyzers/values"
)

func causeOf(err *field.Error) Cause {
	switch err.Type {
	case field.ErrorTypeRequired:
		return Missing
	case field.ErrorTypeNotSupported:
		return Unsupported
	case field.ErrorTypeDuplicate:
		return Repeated
	case field.ErrorTypeNotFound:
		return NotFound
	case field.ErrorTypeForbidden:
		return Forbidden
	}
	switch {
	case err.Detail == "must be unique":
		return Repeated
	case strings.HasPrefix(err.Detail, "either "), strings.HasPrefix(err.Detail, "must specify one of"):
		return Missing
	case err.Type == field.ErrorTypeTooLong, strings.Contains(err.Detail, "must be no more than"):
		return TooLong
	}
	return Invalid
}

// allowedBy returns the enumeration that an error lists.
func allowedBy(err *field.Error) []string {
	lead, list, _ := strings.Cut(err.Detail, " values: ")
	if lead != "supported" && lead != "valid" {
		return nil
	}
	var allowed []string
	for quoted := range strings.SplitSeq(list, ", ") {
		if word := strings.Trim(quoted, `"`); word != "" {
			allowed = append(allowed, word)
		}
	}
	return allowed
}

// plainWords replaces the details that name a standard, or that are not a sentence about the value. The first match counts.
var plainWords = [...]struct{ holds, plain string }{
	{"lowercase RFC 1123 label", "must be lower-case letters, digits and dashes, with a letter or a digit at each end"},
	{"lowercase RFC 1123 subdomain", "must be lower-case letters, digits, dashes and dots, with a letter or a digit at each end"},
	{"DNS-1035 label", "must be lower-case letters, digits and dashes, with a letter first and no dash last"},
	{"wildcard DNS-1123 subdomain", "must be *. and then a host name in lower case"},
	{"a valid label must be", "must be letters, digits, dashes, underscores and dots, with a letter or a digit at each end"},
	{"name part must consist", "must be letters, digits, dashes, underscores and dots, with a letter or a digit at each end"},
	{"a valid config key", "must be letters, digits, dashes, underscores and dots"},
	{"a valid percent string", "must be a number, or a percentage such as 25%"},
	{"must contain at least one letter", "is read as a port's name, which needs a letter; a port's number takes no quotes"},
	{"`selector` does not match template `labels`", "must hold every label that the selector asks for"},
	{"more than 1 handler type", "is a second handler, where only one is allowed"},
	{"more than 1 volume type", "is a second source, where a volume takes only one"},
	{"`selector` not auto-generated", "may not be set unless manualSelector is true"},
	{"minAvailable and maxUnavailable cannot", "may not have both minAvailable and maxUnavailable"},
	{"name or generateName is required", ""},
}

// reasonFor words a refusal. offender is the scalar that the server quotes, if any.
func reasonFor(r Refusal, detail string, offender any) string {
	detail = plain(detail)
	subject := show(offender)
	if _, isText := r.Value.(string); offender == nil || offender == "" && r.Value != "" || isText && !r.OfKey {
		subject = show(r.Value)
	}
	switch {
	case r.Cause == Missing && r.Allowed != nil:
		return "it is required, and must be " + oneOf(r.Allowed)
	case r.Cause == Missing && r.Value == "":
		return joined("it may not be empty", detail)
	case r.Cause == Missing && values.Truth(r.Value) && !isPredicate(detail) && detail != "":
		return detail
	case r.Cause == Missing && !isPredicate(detail):
		return joined("it is required", detail)
	case r.Cause == Missing || r.Cause == Forbidden:
		subject = "it"
	case r.Cause == Unsupported && r.Allowed != nil:
		detail = "must be " + oneOf(r.Allowed)
	case r.Cause == Repeated:
		return subject + " is there twice, and must be unique"
	case r.Cause == NotFound && slices.ContainsFunc(r.Path, func(s Step) bool { return s.Key == "volumeMounts" || s.Key == "volumeDevices" }):
		return "the pod has no volume named " + subject
	case r.Cause == NotFound:
		return joined(subject+" is not found", detail)
	}
	switch {
	case isPredicate(detail):
		return subject + " " + detail
	case subject == "it" && detail != "":
		return detail
	}
	return joined(subject+" is refused", detail)
}

// plain returns the server's detail without its regular expressions, its dumps and its markup.
func plain(detail string) string {
	for _, words := range plainWords {
		if strings.Contains(detail, words.holds) {
			return words.plain
		}
	}
	for _, tail := range []string{"\n", " (e.g. ", " (regex used"} {
		detail, _, _ = strings.Cut(detail, tail)
	}
	return strings.TrimRight(strings.ReplaceAll(strings.TrimPrefix(detail, "name part "), "`", ""), ",.")
}

// isPredicate reports whether a detail reads as a sentence once the value stands before it.
func isPredicate(detail string) bool {
	first, _, _ := strings.Cut(detail, " ")
	return slices.Contains([]string{"must", "may", "should", "cannot", "can", "is", "has", "does"}, first) && !strings.HasPrefix(detail, "cannot set")
}

func joined(lead, detail string) string {
	if detail == "" {
		return lead
	}
	return lead + ": " + detail
}

func oneOf(words []string) string {
	if len(words) == 1 {
		return words[0]
	}
	last := len(words) - 1
	return "one of " + strings.Join(words[:last], ", ") + " or " + words[last]
}

func wrongType(shape kubetypes.Shape, value any) string {
	if _, isText := value.(string); isText && shape == kubetypes.Quantity {
		return show(value) + " must be a quantity, such as 500m, 2G or 512Mi"
	} else if isText && shape == kubetypes.Bytes {
		return "it must be in base64"
	}
	return fmt.Sprintf("it must be %s, and is %s", shape, values.KindOf(value))
}

// maxShown bounds the characters of a value that a reason quotes.
const maxShown = 80

// show writes a value for a reason.
func show(value any) string {
	switch value := value.(type) {
	case nil, map[string]any, []any:
		return "it"
	case string:
		return strconv.Quote(phrase.Shorten(value, maxShown))
	}
	return fmt.Sprint(value)
}
