package rules

import (
	"fmt"
	"path"
	"strings"

	"golang.org/x/tools/txtar"

	"github.com/chartlint/chartlint/rules/lint"
)

// Page returns the rule's documentation in Markdown: why, a wrong example and a right one.
func Page(r *lint.Rule) string { return page(r, "#") }

func page(r *lint.Rule, heading string) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s %s\n\n%s.\n\nSeverity: %s.\n\n%s\n", heading, r.Name, r.Summary, level(r), strings.TrimSpace(r.Doc))
	writeExample(&b, "Wrong", r.Wrong)
	writeExample(&b, "Right", r.Right)
	return b.String()
}

func level(r *lint.Rule) string {
	if r.Off {
		return r.Severity.String() + ", off until enabled"
	}
	return r.Severity.String()
}

func writeExample(b *strings.Builder, title, archive string) {
	fmt.Fprintf(b, "\n**%s**\n", title)
	for _, file := range txtar.Parse([]byte(archive)).Files {
		switch {
		case path.Base(file.Name) == "flags":
			fmt.Fprintf(b, "\nRun with `%s`.\n", strings.Join(strings.Fields(string(file.Data)), " "))
		case path.Ext(file.Name) == ".json":
			fmt.Fprintf(b, "\n`%s`\n```json\n%s```\n", file.Name, file.Data)
		default:
			fmt.Fprintf(b, "\n`%s`\n```yaml\n%s```\n", file.Name, file.Data)
		}
	}
}

// Manual returns the text of docs/rules.md: a table of the rules, and then the page of each.
func Manual() string {
	var tables, pages strings.Builder
	tables.WriteString("# Rules\n\n" +
		"<!-- Generated from the rules by `go test ./rules -run TestManual -update`. -->\n\n" +
		"`chartlint explain RULE` prints a rule's page. The severity given is the worst that the rule reports.\n")
	for _, group := range []lint.Group{lint.Core, lint.Types, lint.Charts, lint.Kubernetes, lint.Upgrades} {
		fmt.Fprintf(&tables, "\n| %s | Severity | Finds |\n|---|---|---|\n", group)
		fmt.Fprintf(&pages, "\n## %s\n", group)
		for _, r := range registry {
			if r.Group == group {
				fmt.Fprintf(&tables, "| [`%s`](#%[1]s) | %s | %s |\n", r.Name, level(r), strings.ReplaceAll(r.Summary, "|", `\|`))
				pages.WriteString("\n" + page(r, "###"))
			}
		}
	}
	return tables.String() + pages.String()
}
