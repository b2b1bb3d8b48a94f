package driver

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/rules/lint"
)

// sharing knows which charts read a file. A rule judges a fix for one chart, with that chart's
// values, helpers and callers, so in a shared file it is safe only if every reader is offered it.
type sharing struct {
	// links lists, for each chart that was searched, where its symbolic links lead.
	links map[string][]string
	// readers holds the charts that read a file. Both are named with no link in their paths.
	readers map[string][]string
}

// newSharing searches the charts of a run, and the charts beside them, for links.
func newSharing(charts []string) *sharing {
	s := &sharing{links: map[string][]string{}, readers: map[string][]string{}}
	listed := map[string]bool{}
	for _, path := range charts {
		top, ok := chart.Owner(filepath.Join(path, "Chart.yaml"))
		if dir := filepath.Dir(top); ok && !listed[dir] {
			listed[dir] = true
			beside, _ := os.ReadDir(dir) // what cannot be read is not known to share anything
			for _, entry := range beside {
				if other := filepath.Join(dir, entry.Name()); chart.IsChart(other) {
					s.search(resolve(other), filepath.Join(other, "templates"))
					s.search(resolve(other), filepath.Join(other, "charts"))
				}
			}
		}
	}
	return s
}

// search records where the links at and below a path of a chart lead.
func (s *sharing) search(reader, path string) {
	_ = filepath.WalkDir(path, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Type() != fs.ModeSymlink {
			return nil //nolint:nilerr // a chart need not have the folder
		}
		if target, err := filepath.EvalSymlinks(path); err == nil && !slices.Contains(s.links[reader], target) {
			s.links[reader] = append(s.links[reader], target)
			s.search(reader, target)
		}
		return nil
	})
}

// readersOf returns the chart that holds a file, each chart above that one, and the charts that link to it.
func (s *sharing) readersOf(file string) []string {
	file = resolve(file)
	readers, known := s.readers[file]
	if known {
		return readers
	}
	if top, ok := chart.Owner(file); ok {
		for dir := filepath.Dir(file); source.Within(top, dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if chart.IsChart(dir) {
				readers = append(readers, dir)
			}
		}
	}
	for reader, targets := range s.links {
		if slices.ContainsFunc(targets, func(target string) bool { return source.Within(target, file) }) {
			readers = append(readers, reader)
		}
	}
	slices.Sort(readers)
	s.readers[file] = slices.Compact(readers)
	return s.readers[file]
}

// others returns the other charts that read the file which a job's finding has a safe fix for.
func (s *sharing) others(j *job, f lint.Finding) []string {
	if f.Fix == nil || !f.Fix.Safe || f.Span.File.Archived {
		return nil
	}
	var readers []string
	for _, e := range f.Fix.Edits {
		readers = append(readers, s.readersOf(e.Span.File.Path)...)
	}
	own := resolve(j.path)
	return slices.DeleteFunc(readers, func(reader string) bool { return reader == own })
}

// withhold makes unsafe each fix of the jobs that another reader of its file is not offered, with a
// notice. It lints the readers that are not among the jobs, and returns those.
func (s *sharing) withhold(jobs []*job, lintMore func(charts []string) []*job) []*job {
	byChart := map[string]*job{}
	for _, j := range jobs {
		byChart[resolve(j.path)] = j
	}
	var missing []string
	for _, j := range jobs {
		for _, f := range j.findings {
			missing = append(missing, slices.DeleteFunc(s.others(j, f), func(reader string) bool { return byChart[reader] != nil })...)
		}
	}
	slices.Sort(missing)
	more := lintMore(slices.Compact(missing))
	for _, j := range more {
		byChart[j.path] = j
	}
	for _, j := range jobs {
		for i, f := range j.findings {
			others := s.others(j, f)
			if at := slices.IndexFunc(others, func(reader string) bool { return !byChart[reader].offers(f.Fix) }); at >= 0 {
				j.findings[i].Fix = &lint.Fix{Description: f.Fix.Description, Edits: f.Fix.Edits}
				j.notices = append(j.notices, lint.Notice{Chart: j.path, Message: fmt.Sprintf(
					"a fix in %s needs --unsafe-fixes: the chart %s reads that file too, and may need it as it is",
					source.Relative(j.path, f.Span.File.Path), filepath.Base(others[at]))})
			}
		}
	}
	return more
}

// offers reports whether a finding of the job has a safe fix that makes the same edits in the same files.
func (j *job) offers(fix *lint.Fix) bool {
	same := func(a, b lint.Edit) bool {
		return a.Text == b.Text && a.Span.Start == b.Span.Start && a.Span.End == b.Span.End &&
			a.Span.File.Text == b.Span.File.Text && resolve(a.Span.File.Path) == resolve(b.Span.File.Path)
	}
	return j.err == nil && slices.ContainsFunc(j.findings, func(f lint.Finding) bool {
		return f.Fix != nil && f.Fix.Safe && slices.EqualFunc(f.Fix.Edits, fix.Edits, same)
	})
}

// resolve returns a path with no symbolic link in it, or as it is if it leads nowhere.
func resolve(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}
