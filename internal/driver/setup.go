package driver

import (
	"slices"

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

// job returns the job of a chart, under the configuration that is nearest to it.
func (l *Linter) job(chart string) *job {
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
	j := newJob(chart, s.options)
	j.setup, j.err = s, s.err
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
	if s.options.Given, err = l.readGiven(s.config.Values); err != nil {
		return err
	}
	if s.config.Baseline != "" && !l.SkipBaseline {
		s.baseline, err = baseline.Load(s.config.Baseline)
	}
	return err
}

// readGiven reads the values files with the --set flags on top. Configurations
// that name the same files share the result, as a pipe can be read only once.
func (l *Linter) readGiven(files []string) (*values.Given, error) {
	for _, other := range l.setups {
		if other.options.Given != nil && slices.Equal(other.config.Values, files) {
			return other.options.Given, nil
		}
	}
	flags := l.Set
	flags.Files = files
	return values.ReadGiven(flags)
}
