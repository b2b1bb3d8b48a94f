package report

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/rules/lint"
)

func (r *Report) proofNotes(p *lint.Proof) []note {
	if p.Verdict != lint.Confirmed {
		if p.Observed == "" {
			return []note{{"proof", string(p.Verdict)}}
		}
		return []note{{"proof", string(p.Verdict) + ": " + oneLine(p.Observed)}}
	}
	notes := []note{{"proof", string(p.Verdict) + ": " + stageMeaning(p.Stage)}}
	if len(p.Fetch) > 0 {
		notes = append(notes, note{"first", "helm dependency build " + shellQuote(r.chartArgument(p)) + " # fetches " + strings.Join(p.Fetch, ", ")})
	}
	if command, err := r.helmCommand(p); err == nil {
		notes = append(notes, note{"run", command})
	}
	return append(notes, note{"got", oneLine(p.Observed)})
}

func stageMeaning(stage lint.Stage) string {
	switch stage {
	case lint.StageRender:
		return "the template fails"
	case lint.StageYAML:
		return "the output is not YAML"
	case lint.StageSchema:
		return "a strict decoder refuses the output"
	case lint.StageUpgrade:
		return "the API server refuses the update"
	default:
		return "the output is wrong"
	}
}

func oneLine(text string) string {
	var lines []string
	for line := range strings.Lines(strings.TrimSpace(text)) {
		lines = append(lines, strings.TrimSpace(line))
	}
	return strings.Join(lines, " ")
}

// helmCommand returns the shell command that reproduces a proof. It passes the
// values with --set-json, which gives them the types that a values file would.
func (r *Report) helmCommand(p *lint.Proof) (string, error) {
	words := []string{"helm", "template", r.chartArgument(p)}
	escapeKey := strings.NewReplacer(`\`, `\\`, `.`, `\.`, `,`, `\,`, `=`, `\=`, `[`, `\[`, `{`, `\{`)
	for _, key := range slices.Sorted(maps.Keys(p.Values)) {
		var value bytes.Buffer
		if err := encodeJSON(&value, p.Values[key], ""); err != nil {
			return "", err
		}
		words = append(words, "--set-json", escapeKey.Replace(key)+"="+strings.TrimSpace(value.String()))
	}
	words = append(words, p.Args...)
	for i, word := range words {
		words[i] = shellQuote(word)
	}
	return strings.Join(words, " "), nil
}

// chartArgument returns the path of a proof's chart, in a form that is not taken for a flag.
func (r *Report) chartArgument(p *lint.Proof) string {
	chart := source.Relative(r.Dir, p.Chart)
	if strings.HasPrefix(chart, "-") {
		return "./" + chart
	}
	return chart
}

// shellQuote returns word as a POSIX shell reads it back.
func shellQuote(word string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./,:@+="
	switch {
	case word != "" && word[0] != '=' && strings.Trim(word, plain) == "":
		return word
	case Printable(word) == word:
		return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	var quoted strings.Builder
	for _, b := range []byte(word) {
		if strings.IndexByte(plain, b) >= 0 {
			quoted.WriteByte(b)
		} else {
			fmt.Fprintf(&quoted, `\%03o`, b)
		}
	}
	return "$'" + quoted.String() + "'"
}
