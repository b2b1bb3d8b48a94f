package workspace

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/chartlint/chartlint/chart/charttest"
	"github.com/chartlint/chartlint/internal/editor"
)

// session is a workspace on a clock that moves only while nothing runs.
type session struct {
	*testing.T
	*Workspace
	dir string
	// showing guards shown: a timer does not order a check after what the test has read.
	showing sync.Mutex
	shown   []Checked
	// stall, unless nil, holds up the work that has something to show.
	stall chan struct{}
}

func run(t *testing.T, archive string, test func(*session)) {
	dir := charttest.Write(t, archive)
	synctest.Test(t, func(t *testing.T) {
		s := &session{T: t, dir: dir}
		s.Workspace = New(t.Context(), s)
		test(s)
	})
}

func (s *session) Show(files []Checked) {
	s.showing.Lock()
	s.shown = files
	s.showing.Unlock()
	if s.stall != nil {
		<-s.stall
	}
}

func (s *session) Notice(message string) { s.Errorf("notice: %s", message) }
func (s *session) Failure(err error)     { s.Error(err) }

func (s *session) edit(name, text string) {
	s.Edit(filepath.Join(s.dir, name), 1, text)
	s.wait(pause)
}

func (s *session) wait(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

// expect checks the findings that are shown, each as "file:line rule".
func (s *session) expect(want ...string) {
	s.Helper()
	s.showing.Lock()
	defer s.showing.Unlock()
	var got []string
	for _, file := range s.shown {
		name, _ := filepath.Rel(s.dir, file.Path)
		for _, f := range file.Findings {
			got = append(got, fmt.Sprintf("%s:%d %s", filepath.ToSlash(name), f.Span.From().Line, f.Rule))
		}
	}
	if !slices.Equal(got, want) {
		s.Errorf("got  %q\nwant %q", got, want)
	}
}

func (s *session) hover(name string, offset int) (text string) {
	view, _ := s.View(filepath.Join(s.dir, name))
	view.Ask(func(d *editor.Document) { _, text = d.Hover(offset) })
	return text
}

func TestQuestionsDoNotWaitForTheNextCheck(t *testing.T) {
	run(t, "-- values.yaml --\na: 1\n-- templates/NOTES.txt --\n{{ .Values.a }}\n", func(s *session) {
		s.stall = make(chan struct{})
		defer close(s.stall)
		s.edit("templates/NOTES.txt", "{{ .Values.a }}\n")
		s.edit("values.yaml", "a: 2\n") // its check cannot start
		s.edit("templates/NOTES.txt", "{{ if .Values.a")
		if got := s.hover("templates/NOTES.txt", len("{{ if .Values.")); !strings.Contains(got, "default: 1") {
			s.Errorf("got %q", got)
		}
		s.edit("templates/NOTES.txt", "{{ .Values.a }}\n") // for the check that starts once the stall ends
	})
}

func TestValuesFilesAreCheckedEachAlone(t *testing.T) {
	run(t, "-- values.yaml --\nreplicas: 1\n-- templates/NOTES.txt --\n{{ .Values.replicas }}\n", func(s *session) {
		s.edit("values-a.yaml", "replica: 2\n")
		s.edit("values-b.yaml", "replicas: 2\nreplicas: 3\n")
		s.expect("values-a.yaml:1 unknown-override", "values-b.yaml:2 duplicate-key")
		s.edit("templates/NOTES.txt", "{{ .Values.replicas }} {{ .Values.replica }}")
		s.Close(filepath.Join(s.dir, "values-b.yaml"))
		s.edit("values.yaml", "replicas: 1\nreplica: 1\n")
		s.expect()
	})
}

const configMap = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: %s\n"

// umbrella has more charts than are checked whole. The first two render the same object, and the second reads a value of the first.
func umbrella() string {
	archive := "-- values.yaml --\nc3:\n  size: 2\n-- charts/c0/values.yaml --\nglobal:\n  shared: 1\n" +
		"-- charts/c1/templates/NOTES.txt --\n{{ .Values.global.shared }} {{ include \"c0.name\" . }}\n" +
		"-- charts/c0/templates/_helpers.tpl --\n{{ define \"c0.name\" }}a{{ end }}\n" +
		"-- charts/c3/values.yaml --\nsize: 1\n-- charts/c3/templates/NOTES.txt --\n{{ .Values.size }}\n"
	manifest := "-- Chart.yaml --\napiVersion: v2\nname: demo\nversion: 1.0.0\ndependencies:\n"
	for i := range maxWhole {
		manifest += fmt.Sprintf("  - {name: c%d, version: 1.0.0}\n", i)
		archive += fmt.Sprintf("-- charts/c%d/Chart.yaml --\napiVersion: v2\nname: c%[1]d\nversion: 1.0.0\n-- charts/c%[1]d/templates/x.yaml --\n", i) +
			fmt.Sprintf(configMap, fmt.Sprint("m", max(i, 1)))
	}
	return manifest + archive
}

func TestUmbrellaIsCheckedInParts(t *testing.T) {
	const edited = "charts/c1/templates/x.yaml"
	text := fmt.Sprintf(configMap, "m1")
	run(t, umbrella(), func(s *session) {
		s.edit(edited, text)
		s.expect(edited + ":4 duplicate-resource")

		// Were another chart read again, this would show.
		charttest.WriteFile(s.T, filepath.Join(s.dir, "charts/c5/templates/NOTES.txt"), "{{ nope }}")
		s.edit(edited, "# {{ nope }}\n"+text)
		s.wait(time.Minute)
		s.expect(edited+":1 unknown-function", edited+":5 duplicate-resource")
		s.edit(edited, text)
		s.expect(edited + ":4 duplicate-resource")

		s.DiskChanged()
		s.wait(pause)
		s.expect(edited+":4 duplicate-resource", "charts/c5/templates/NOTES.txt:1 unknown-function")
	})
}

func TestUmbrellaFollowsAnEditThatOthersSee(t *testing.T) {
	const duplicate = "charts/c1/templates/x.yaml:4 duplicate-resource"
	run(t, umbrella(), func(s *session) {
		s.edit("values.yaml", "c3:\n  size: 2\n")
		s.edit("values.yaml", "c3:\n  sise: 2\n")
		s.expect(duplicate, "values.yaml:2 unused-value")
		s.edit("values.yaml", "c3:\n  size: 2\n")

		s.edit("charts/c0/templates/_helpers.tpl", "")
		s.expect(duplicate)
		s.wait(rest)
		s.expect("charts/c1/templates/NOTES.txt:1 undefined-template", duplicate)
	})
}
