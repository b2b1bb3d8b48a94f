package cli

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/term"
)

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// useColor applies the --color flag to a stream.
func useColor(mode string, w io.Writer) bool {
	if mode == "always" || mode == "never" {
		return mode == "always"
	}
	return os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && isTerminal(w)
}

// progressDelay is how long a run goes on before it shows progress.
const progressDelay = 500 * time.Millisecond

// progress keeps one line of a terminal up to date.
type progress struct {
	w     io.Writer
	timer *time.Timer

	mu               sync.Mutex
	line             string
	visible, stopped bool
	// width is the length of the longest line drawn, which later ones must cover.
	width int
}

func startProgress(w io.Writer) *progress {
	p := &progress{w: w}
	p.timer = time.AfterFunc(progressDelay, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.visible = !p.stopped
		p.draw()
	})
	return p
}

func (p *progress) update(stage string, done, total int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.line = fmt.Sprintf("%s: %d of %d", stage, done, total)
	p.draw()
}

// stop clears the line.
func (p *progress) stop() {
	p.timer.Stop()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.line = ""
	p.draw()
	p.visible, p.stopped = false, true
}

func (p *progress) draw() {
	if p.visible {
		p.width = max(p.width, len(p.line))
		fmt.Fprintf(p.w, "%-*s\r", p.width, p.line)
	}
}
