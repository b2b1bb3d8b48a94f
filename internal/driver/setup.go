package driver

import (
	"fmt"
	"slices"

	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/internal/baseline"
	"github.com/chartlint/chartlint/internal/config"
)

// setup is what one configuration file and the flags come to.
type setup struct {
	config   config.Config
	options  Options
	baseline *baseline.Baseline
	err      error
}

// setupFor returns that of the configuration which is nearest to a chart.
func (l *Linter) setupFor(chart string) *setup {
	file := l.ConfigFile
	if file == "" {
		file = config.Find(chart)
	}
	s := l.setups[file]
	if s == nil {
		s = &setup{}
		s.err = l.readSetup(file, s)
		if l.setups == nil {
			l.setups = map[string]*setup{}
		}
		l.setups[file] = s
	}
	return s
}

// job returns the job of a chart, under the configuration that is nearest to it.
func (l *Linter) job(chart string) *job {
	s := l.setupFor(chart)
	j := newJob(chart, s.options)
	if j.setup, j.err = s, s.err; j.err == nil {
		j.options.Given, j.err = l.readGiven(s.config.ValuesOf(chart))
		j.options.Given = j.options.Given.For(j.options.Helm)
	}
	return j
}

func (l *Linter) readSetup(file string, s *setup) (err error) {
	if file != "" {
		if s.config, err = config.Load(file); err != nil {
			return err
		}
	}
	s.config = s.config.With(l.Flags)
	s.options = Options{Rules: s.config.Rules(), Options: s.config.Options}
	s.options.Claims = l.Prove
	if s.options.CRDs, err = l.readCRDs(s.config.CRDs); err != nil {
		return err
	}
	if s.config.Baseline != "" && !l.SkipBaseline {
		s.baseline, err = baseline.Load(s.config.Baseline)
	}
	return err
}

// givenValues is the values of a list of files.
type givenValues struct {
	files  []string
	values *values.Given
}

// readGiven reads the values files with the --set flags on top. Charts that have the same files share the result.
func (l *Linter) readGiven(files []string) (*values.Given, error) {
	if i := slices.IndexFunc(l.given, func(g givenValues) bool { return slices.Equal(g.files, files) }); i >= 0 {
		return l.given[i].values, nil
	}
	if l.Set.Piped == nil {
		l.Set.Piped = map[string][]byte{}
	}
	flags := l.Set
	flags.Files = files
	given, err := values.ReadGiven(flags)
	if err == nil {
		l.given = append(l.given, givenValues{files, given})
	}
	return given, err
}

// readCRDs reads the definitions at some paths. Each path is read once, however many configurations it serves.
func (l *Linter) readCRDs(paths []string) (*kubetypes.Definitions, error) {
	var all *kubetypes.Definitions
	for _, path := range paths {
		if l.crds[path] == nil {
			read, err := kubetypes.ReadDefinitions(path)
			if err != nil {
				return nil, fmt.Errorf("reading CRDs: %w", err)
			}
			if l.crds == nil {
				l.crds = map[string]*kubetypes.Definitions{}
			}
			l.crds[path] = read
		}
		all = all.Then(l.crds[path])
	}
	return all, nil
}
