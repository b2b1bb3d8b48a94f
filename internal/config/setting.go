package config

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"helm.sh/helm/v3/pkg/chartutil"

	"github.com/chartlint/chartlint/analyzers/spell"
	"github.com/chartlint/chartlint/rules"
	"github.com/chartlint/chartlint/rules/lint"
)

// The functions of this file read one setting each, for the flags and the file alike.

// ParseRule returns the rule of that name.
func ParseRule(name string) (*lint.Rule, error) {
	if rule := rules.Lookup(name); rule != nil {
		return rule, nil
	}
	if near, ok := spell.Nearest(name, rules.Names()); ok {
		return nil, fmt.Errorf("unknown rule %q: did you mean %s?", name, near)
	}
	return nil, fmt.Errorf(`unknown rule %q: "chartlint rules" lists them`, name)
}

// ParseFailOn reads the least severity that fails a run.
func ParseFailOn(text string) (lint.Severity, error) {
	if text == "never" {
		return Never, nil
	}
	severity, err := lint.ParseSeverity(text)
	if err != nil {
		return 0, fmt.Errorf("unknown level %q: use error, warning, info or never", text)
	}
	return severity, nil
}

// ParseHelm reads a major version of Helm.
func ParseHelm(text string) (int, error) {
	if text != "3" && text != "4" {
		return 0, fmt.Errorf("unknown Helm version %q: use 3 or 4", text)
	}
	return strconv.Atoi(text)
}

// ParseKubeVersion accepts the versions that helm template does.
func ParseKubeVersion(text string) (string, error) {
	if _, err := chartutil.ParseKubeVersion(text); err != nil {
		return "", fmt.Errorf("%q is not a Kubernetes version such as 1.33 or v1.33.2", text)
	}
	return text, nil
}

// ParseAPIVersion accepts an entry of .Capabilities.APIVersions.
func ParseAPIVersion(text string) (string, error) {
	text = strings.TrimSpace(text)
	if !regexp.MustCompile(`^[\w.-]+(/[\w.-]+){0,2}$`).MatchString(text) {
		return "", fmt.Errorf("%q is not an API version such as apps/v1 or apps/v1/Deployment", text)
	}
	return text, nil
}

func parseMaxNesting(text string) (int, error) {
	depth, err := strconv.Atoi(text)
	if err != nil || depth < 1 {
		return 0, fmt.Errorf("%q is not a depth: use a whole number from 1 up", text)
	}
	return depth, nil
}
