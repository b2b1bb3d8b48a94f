package editor

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/charttest"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/internal/driver"
)

// The sources of these tests are marked up: ‸ is the cursor, and «» are around each place that the answer must have.
const (
	cursorMark = "‸"
	openMark   = "«"
	closeMark  = "»"
)

// marked is a chart on disk, of which the file with the cursor is open.
type marked struct {
	dir    string
	buffer *source.File
	cursor int
	// places are those between «», as placeName gives them.
	places []string
}

// unmark writes the files of an archive without their marks. Of two with one name the first is saved, and the last is the buffer.
func unmark(t testing.TB, archive string) marked {
	t.Helper()
	var m marked
	var saved []txtar.File
	var name, buffer string
	for _, file := range txtar.Parse([]byte(archive)).Files {
		var text strings.Builder
		start, hasCursor := 0, false
		for _, r := range string(file.Data) {
			switch string(r) {
			case cursorMark:
				m.cursor, hasCursor = text.Len(), true
			case openMark:
				start = text.Len()
			case closeMark:
				m.places = append(m.places, fmt.Sprintf("%s:%d-%d", file.Name, start, text.Len()))
			default:
				text.WriteRune(r)
			}
		}
		if hasCursor {
			name, buffer = file.Name, text.String()
		}
		if !slices.ContainsFunc(saved, func(other txtar.File) bool { return other.Name == file.Name }) {
			saved = append(saved, txtar.File{Name: file.Name, Data: []byte(text.String())})
		}
	}
	m.dir = charttest.WriteFiles(t, saved)
	m.buffer = source.NewFile(filepath.Join(m.dir, name), []byte(buffer))
	slices.Sort(m.places)
	return m
}

func (m marked) buffers() Buffers { return Buffers{m.buffer.Path: m.buffer} }

// ask puts a question to a snapshot that was made with some buffers.
func (m marked) ask(t *testing.T, analysed Buffers, question func(*Document)) {
	t.Helper()
	m.analyze(t, analysed, nil).Read(m.buffer, m.buffers(), question)
}

func (m marked) analyze(t testing.TB, analysed Buffers, earlier *Snapshot) *Snapshot {
	t.Helper()
	snapshot, err := Analyze(chart.NewLoader(), m.dir, analysed)
	charttest.Must(t, err)
	facts, _ := driver.Lint(chart.NewLoader().With(analysed.Overlay(), nil), m.dir)
	snapshot.AddLandings(facts.Flow, facts.Kube, earlier)
	return snapshot
}

// askTwice asks before and after the buffer has been analysed.
func (m marked) askTwice(t *testing.T, question func(*Document)) {
	t.Helper()
	saved := m.analyze(t, nil, nil)
	saved.Read(m.buffer, m.buffers(), question)
	m.analyze(t, m.buffers(), saved).Read(m.buffer, m.buffers(), question)
}

func (m marked) expectPlaces(t *testing.T, spans []source.Span) {
	t.Helper()
	var got []string
	for _, span := range spans {
		name, _ := filepath.Rel(m.dir, span.File.Path)
		got = append(got, fmt.Sprintf("%s:%d-%d", filepath.ToSlash(name), span.Start, span.End))
	}
	if slices.Sort(got); !slices.Equal(got, m.places) {
		t.Errorf("got  %v\nwant %v", got, m.places)
	}
}

// shop is the chart that the cursor is put in, unless a test has its own.
const shop = `-- values.yaml --
# The name to show.
name: demo
debug: false
image:
  # -- The tag to pull.
  tag: v1
  repository: nginx
  # digest: sha256
hosts:
  - domain: example.com
servers:
  a: {port: 80}
my-key: 1
resources: {}
-- values.schema.json --
{"properties": {"mode": {"enum": ["fast", "safe"]}}}
-- files/motd.txt --
-- templates/_helpers.tpl --
{{/* Prints the tag. */}}
{{ define "demo.tag" }}{{ .tag }}{{ end }}
{{ define "demo.args" }}{{ .ctx.Release.Name }}{{ end }}
{{ define "demo.version" }}apps/v1{{ end }}
-- templates/_ports.tpl --
{{ define "ports" }}
- containerPort: 80
{{ end }}
-- templates/pod.yaml --
apiVersion: v1
kind: Pod
metadata:
  name: {{ include "demo.args" (dict "ctx" $ "size" 1) }}
spec:
  containers:
    - name: {{ .Values.optional }}
      image: {{ include "demo.tag" .Values.image }}
      resources: {{- toYaml .Values.resources | nindent 8 }}
      ports: {{- include "ports" . | nindent 8 }}
      args: [{{ range .Values.servers }}{{ .weight }},{{ end }}]
-- templates/x.yaml --
-- values-prod.yaml --
-- charts/db/Chart.yaml --
apiVersion: v2
name: db
version: 1.0.0
-- charts/db/values.yaml --
user: root
global:
  region: eu
-- charts/db/templates/x.yaml --
`

// inShop returns shop with a marked buffer. It is that of templates/x.yaml, unless the text starts with a file's name.
func inShop(t testing.TB, text string) marked {
	t.Helper()
	if !strings.HasPrefix(text, "-- ") {
		text = "-- templates/x.yaml --\n" + text
	}
	return unmark(t, shop+text)
}
