package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/chartlint/chartlint/analyzers/spell"
	"github.com/chartlint/chartlint/internal/config"
	"github.com/chartlint/chartlint/internal/driver"
	"github.com/chartlint/chartlint/internal/report"
	"github.com/chartlint/chartlint/rules"
	"github.com/chartlint/chartlint/rules/lint"
)

// flags holds the flags that every command with findings has.
type flags struct {
	linter        driver.Linter
	format        report.Format
	color         string
	quiet         bool
	writeBaseline string
	debugQuiet    []*lint.Rule
	cpuProfile    string
}

func (f *flags) register(cmd *cobra.Command) {
	set := cmd.Flags()
	set.SortFlags = false
	f.registerInput(cmd)
	f.registerRules(cmd)
	f.registerOutput(cmd)
	define(cmd, "debug-quiet", "print each fault of these `rules` that is not reported, and why", many(&f.debugQuiet, config.ParseRule), completeRules)
	set.StringVar(&f.cpuProfile, "cpu-profile", "", "write a CPU profile to this `file`")
	set.Lookup("cpu-profile").Hidden = true
}

func (f *flags) registerInput(cmd *cobra.Command) {
	set, c := cmd.Flags(), &f.linter.Flags
	set.StringSliceVarP(&c.Values, "values", "f", nil, "values `file`, as in Helm (repeatable)")
	set.StringArrayVar(&f.linter.Set.Set, "set", nil, "set `key=value`, as in Helm (repeatable)")
	set.StringArrayVar(&f.linter.Set.SetString, "set-string", nil, "set `key=value` as a string (repeatable)")
	set.StringArrayVar(&f.linter.Set.SetJSON, "set-json", nil, "set `key=json` (repeatable)")
	set.StringArrayVar(&f.linter.Set.SetFile, "set-file", nil, "set `key=path` to the text of that file (repeatable)")
	define(cmd, "helm", "judge for one `major` version of Helm: 3 or 4 (default both)",
		one(&c.Helm, config.ParseHelm), oneOf("3", "4"))
	define(cmd, "kube-version", "Kubernetes `version` of the target cluster (default any that the chart allows)",
		one(&c.KubeVersion, config.ParseKubeVersion), cobra.NoFileCompletions)
	set.FuncP("api-versions", "a", "comma-separated API `versions` that the target cluster has",
		many(&c.APIVersions, config.ParseAPIVersion))
	set.StringArrayVar(&f.linter.Charts, "charts", nil, "`folder` of charts and archives in which to find a named chart or an absent dependency (repeatable)")
	set.StringSliceVar(&c.CRDs, "crds", nil, "file, folder or chart at this `path` that defines custom kinds (repeatable)")
}

func (f *flags) registerRules(cmd *cobra.Command) {
	set, c := cmd.Flags(), &f.linter.Flags
	define(cmd, "enable", "comma-separated `rules` to run as well", many(&c.Enable, config.ParseRule), completeRules)
	define(cmd, "disable", "comma-separated `rules` to leave out", many(&c.Disable, config.ParseRule), completeRules)
	define(cmd, "only", "comma-separated `rules` to run, and no others", many(&c.Only, config.ParseRule), completeRules)
	set.StringVar(&f.linter.ConfigFile, "config", "", "configuration `file` (default the nearest "+config.FileName+")")
	set.StringVar(&c.Baseline, "baseline", "", "report only the findings that are not in this `file`")
	set.StringVar(&f.writeBaseline, "write-baseline", "", "record the findings in this `file` and exit 0")
}

func (f *flags) registerOutput(cmd *cobra.Command) {
	formats := report.Formats()
	var names []string
	for _, format := range formats {
		names = append(names, format.Name)
	}
	f.format = formats[0]
	define(cmd, "format", "output `format`: "+strings.Join(names, ", ")+" (default text)",
		one(&f.format, pick(names, formats)), oneOf(names...))
	modes := []string{"auto", "always", "never"}
	define(cmd, "color", "`when` to use colour: auto, always or never (default auto)",
		one(&f.color, pick(modes, modes)), oneOf(modes...))
	define(cmd, "fail-on", "least `severity` that gives exit status 1: error, warning, info or never (default warning)",
		one(&f.linter.Flags.FailOn, config.ParseFailOn), oneOf("error", "warning", "info", "never"))
	cmd.Flags().BoolVarP(&f.quiet, "quiet", "q", false, "leave out infos, notices and the summary")
}

// define adds a flag whose text is checked as it is read.
func define(cmd *cobra.Command, name, usage string, set func(string) error, complete cobra.CompletionFunc) {
	cmd.Flags().Func(name, usage, set)
	// This fails only for a flag that does not exist or already has its completion.
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, complete))
}

func one[T any](into *T, parse func(string) (T, error)) func(string) error {
	return func(text string) (err error) {
		*into, err = parse(text)
		return err
	}
}

// many reads a comma-separated list, and adds it to those of earlier flags.
func many[T any](into *[]T, parse func(string) (T, error)) func(string) error {
	return func(list string) error {
		for text := range strings.SplitSeq(list, ",") {
			if text = strings.TrimSpace(text); text == "" {
				continue
			}
			item, err := parse(text)
			if err != nil {
				return err
			}
			*into = append(*into, item)
		}
		return nil
	}
}

// pick returns a parser that maps each name to its choice.
func pick[T any](names []string, choices []T) func(string) (T, error) {
	return func(text string) (choice T, err error) {
		i := slices.Index(names, text)
		if i < 0 {
			return choice, fmt.Errorf("%q is not one of %s", text, strings.Join(names, ", "))
		}
		return choices[i], nil
	}
}

func oneOf(words ...string) cobra.CompletionFunc {
	return cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)
}

// completeRules completes the last name of a comma-separated list of rules.
func completeRules(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	done := typed[:strings.LastIndexByte(typed, ',')+1]
	var completions []cobra.Completion
	for _, rule := range rules.All() {
		if strings.HasPrefix(done+rule.Name, typed) {
			completions = append(completions, cobra.CompletionWithDesc(done+rule.Name, rule.Summary))
		}
	}
	return completions, cobra.ShellCompDirectiveNoFileComp
}

// flagError words a mistake in the flags.
func flagError(cmd *cobra.Command, err error) error {
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		return fmt.Errorf("--%s: %w", invalid.GetFlag().Name, invalid.Unwrap())
	}
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var names []string
		cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
		if near, ok := spell.Nearest(unknown.GetSpecifiedName(), names); ok {
			return fmt.Errorf("%w: did you mean --%s?", err, near)
		}
	}
	return fmt.Errorf("%w (see %s --help)", err, cmd.CommandPath())
}
