package funcs

import (
	"encoding/json"
	"strings"
	"time"

	"sigs.k8s.io/yaml"
)

// helm3 lists what Helm's engine adds to Sprig, which it does not export. The
// conversions give an error where Helm's put the error's text in their result.
func helm3() map[string]any {
	return map[string]any{
		"include":       (func(string, any) string)(nil),
		"tpl":           (func(string, any) string)(nil),
		"required":      (func(string, any) any)(nil),
		"lookup":        (func(string, string, string, string) map[string]any)(nil),
		"toToml":        (func(any) string)(nil),
		"fromToml":      (func(string) map[string]any)(nil),
		"toYamlPretty":  (func(any) string)(nil),
		"toYaml":        toYAML,
		"fromYaml":      func(s string) (map[string]any, error) { return fromYAML(s, map[string]any{}) },
		"fromYamlArray": func(s string) ([]any, error) { return fromYAML(s, []any{}) },
		"fromJson":      func(s string) (map[string]any, error) { return fromJSON(s, map[string]any{}) },
		"fromJsonArray": func(s string) ([]any, error) { return fromJSON(s, []any{}) },
	}
}

// helm4 lists what only Helm 4 has.
func helm4() map[string]any {
	var (
		whole    func(any) int64
		fraction func(any) float64
		rounded  func(any, any) time.Duration
	)
	return map[string]any{
		"mustToYaml":           toYAML,
		"mustToToml":           (func(any) string)(nil),
		"mustToDuration":       (func(any) time.Duration)(nil),
		"durationNanoseconds":  whole,
		"durationMicroseconds": whole,
		"durationMilliseconds": whole,
		"durationSeconds":      fraction,
		"durationMinutes":      fraction,
		"durationHours":        fraction,
		"durationDays":         fraction,
		"durationWeeks":        fraction,
		"durationRoundTo":      rounded,
		"durationTruncateTo":   rounded,
	}
}

func toYAML(v any) (string, error) {
	data, err := yaml.Marshal(v)
	return strings.TrimSuffix(string(data), "\n"), err
}

func fromYAML[T any](text string, into T) (T, error) {
	err := yaml.Unmarshal([]byte(text), &into)
	return into, err
}

func fromJSON[T any](text string, into T) (T, error) {
	err := json.Unmarshal([]byte(text), &into)
	return into, err
}
