//go:build unix

package benchmarks

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
	"unicode/utf16"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/chartlint/chartlint/chart/charttest"
)

// session is an editor with one template open, and its language server.
type session struct {
	protocol.UnimplementedClient
	b       *testing.B
	server  protocol.Server
	process *exec.Cmd
	file    protocol.TextDocumentIdentifier
	text    string
	version int32
	checked chan int32
}

type pipes struct {
	io.Reader
	io.WriteCloser
}

// openLargest starts a server, and waits for the diagnostics of a chart's largest template.
func openLargest(b *testing.B, binary, chart string) *session {
	b.Helper()
	s := &session{b: b, process: exec.CommandContext(b.Context(), binary, "lsp"), checked: make(chan int32, 1<<16)}
	charttest.Must(b, filepath.WalkDir(filepath.Join(chart, "templates"), func(path string, _ os.DirEntry, err error) error {
		// The largest by its actions: others hold dashboards.
		if data, _ := os.ReadFile(path); strings.HasSuffix(path, ".yaml") && strings.Count(string(data), ".Values") > strings.Count(s.text, ".Values") {
			s.file.URI, s.text = uri.File(path), string(data)
		}
		return err
	}))
	in, err := s.process.StdinPipe()
	charttest.Must(b, err)
	out, err := s.process.StdoutPipe()
	charttest.Must(b, err)
	charttest.Must(b, s.process.Start())
	_, _, s.server = protocol.NewClient(b.Context(), s, jsonrpc2.NewStream(pipes{out, in}))
	_, err = s.server.Initialize(b.Context(), &protocol.InitializeParams{})
	charttest.Must(b, err)
	charttest.Must(b, s.server.DidOpen(b.Context(), &protocol.DidOpenTextDocumentParams{TextDocument: protocol.TextDocumentItem{URI: s.file.URI, Text: s.text}}))
	s.await()
	return s
}

func (s *session) PublishDiagnostics(_ context.Context, params *protocol.PublishDiagnosticsParams) error {
	if version, ok := params.Version.Get(); ok {
		s.checked <- version
	}
	return nil
}

func (s *session) await() {
	for <-s.checked != s.version {
		continue
	}
}

func (s *session) change(text string) {
	s.version++
	charttest.Must(s.b, s.server.DidChange(s.b.Context(), &protocol.DidChangeTextDocumentParams{
		TextDocument:   protocol.VersionedTextDocumentIdentifier{TextDocumentIdentifier: s.file, Version: s.version},
		ContentChanges: []protocol.TextDocumentContentChangeEvent{&protocol.TextDocumentContentChangeWholeDocument{Text: text}},
	}))
}

// edit returns the time from a change to its diagnostics.
func (s *session) edit() time.Duration {
	start := time.Now()
	s.change(fmt.Sprintf("%s{{/* %d */}}", s.text, s.version))
	s.await()
	return time.Since(start)
}

// end stops the server, and returns its processor time and peak memory.
func (s *session) end() usage {
	charttest.Must(s.b, s.server.Shutdown(s.b.Context()))
	charttest.Must(s.b, s.server.Exit(s.b.Context()))
	charttest.Must(s.b, s.process.Wait())
	state := s.process.ProcessState
	return usage{time: state.UserTime() + state.SystemTime(), memory: int64(state.SysUsage().(*syscall.Rusage).Maxrss)} //nolint:unconvert // It is 32 bits wide on some systems.
}

func (s *session) at(offset int) protocol.TextDocumentPositionParams {
	before := s.text[:offset]
	column := len(utf16.Encode([]rune(before[strings.LastIndexByte(before, '\n')+1:])))
	return protocol.TextDocumentPositionParams{TextDocument: s.file, Position: protocol.Position{Line: uint32(strings.Count(before, "\n")), Character: uint32(column)}}
}

// ask returns the time of the slower of a completion and a hover, just after a dot.
func (s *session) ask(offset int) time.Duration {
	start := time.Now()
	list, err := s.server.Completion(s.b.Context(), &protocol.CompletionParams{TextDocumentPositionParams: s.at(offset)})
	charttest.Must(s.b, err)
	completed := time.Now()
	hover, err := s.server.Hover(s.b.Context(), &protocol.HoverParams{TextDocumentPositionParams: s.at(offset - 2)})
	charttest.Must(s.b, err)
	if len(list.(*protocol.CompletionList).Items) == 0 || hover == nil {
		s.b.Fatalf("no answer at %+v", s.at(offset))
	}
	return max(completed.Sub(start), time.Since(completed))
}

// BenchmarkQuestions asks for completion and hover after each .Values. of the largest template of each chart of
// CHARTLINT_CHART: first of an idle server, then with the line cut off there and an analysis running all the while.
func BenchmarkQuestions(b *testing.B) {
	paths := charts(b, "CHARTLINT_CHART")
	binary := build(b)
	for _, path := range paths {
		for _, state := range []string{"idle", "analysing"} {
			b.Run(filepath.Base(path)+"/"+state, func(b *testing.B) {
				s := openLargest(b, binary, path)
				defer s.end()
				places := regexp.MustCompile(`\{\{[^/}]*?\$?\.Values\.`).FindAllStringIndex(s.text, -1)
				var times []time.Duration
				for i := 0; b.Loop(); i++ {
					offset := places[i*31%len(places)][1]
					if state == "analysing" {
						_, rest, _ := strings.Cut(s.text[offset:], "\n")
						s.change(s.text[:offset] + "\n" + rest)
						time.Sleep(90 * time.Millisecond) // the server starts after 75 ms
					}
					times = append(times, s.ask(offset))
				}
				slices.Sort(times)
				b.ReportMetric(0, "ns/op")
				for name, rank := range map[string]int{"median": len(times) / 2, "p95": len(times) * 95 / 100, "worst": len(times) - 1} {
					b.ReportMetric(times[rank].Seconds()*1000, "ms/"+name)
				}
			})
		}
	}
}

// BenchmarkUmbrella edits the chart of CHARTLINT_CHART alone, and as one of 40 in an umbrella with charts of CHARTLINT_CHARTS.
// It gives the time to the diagnostics, and the peak memory of a server after all the edits over that of one after a tenth.
func BenchmarkUmbrella(b *testing.B) {
	edited, others := charts(b, "CHARTLINT_CHART")[0], charts(b, "CHARTLINT_CHARTS")
	binary, umbrella := build(b), charttest.Write(b, "")
	others = slices.DeleteFunc(others, func(path string) bool { return path == edited })
	for _, path := range append(others[:min(len(others), 39)], edited) {
		charttest.Must(b, os.CopyFS(filepath.Join(umbrella, "charts", filepath.Base(path)), os.DirFS(path)))
	}
	inside := filepath.Join(umbrella, "charts", filepath.Base(edited))
	alone, within := openLargest(b, binary, edited), openLargest(b, binary, inside)
	var aloneTime, withinTime time.Duration
	for b.Loop() {
		aloneTime, withinTime = aloneTime+alone.edit(), withinTime+within.edit()
	}
	alone.end()
	long, brief := within.end(), openLargest(b, binary, inside)
	for range b.N / 10 {
		brief.edit()
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(withinTime.Seconds()*1000/float64(b.N), "ms/edit")
	b.ReportMetric(withinTime.Seconds()/aloneTime.Seconds(), "time/alone")
	b.ReportMetric(float64(long.memory)/float64(brief.end().memory), "memory/tenth")
}
