package prove

import (
	"cmp"
	"context"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"
)

// process is the parent's end of a child, which is started on demand. A limit of zero means the default.
type process struct {
	timeout time.Duration
	memory  int64
	// crds are the definitions of --crds, which each new child gets with its first order.
	crds []string

	cmd      *exec.Cmd
	requests io.Writer
	answers  *gob.Decoder
}

func (p *process) start() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.Command(self)
	cmd.Env = append(os.Environ(), fmt.Sprintf("%s=%d", childVariable, cmp.Or(p.memory, defaultMemory)))
	if p.requests, err = cmd.StdinPipe(); err != nil {
		return err
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	p.cmd, p.answers = cmd, gob.NewDecoder(stdout)
	return nil
}

// stop ends the child, if there is one, and returns its exit status.
func (p *process) stop() int {
	cmd := p.cmd
	if cmd == nil {
		return 0
	}
	p.cmd = nil
	_ = cmd.Process.Kill() // It may have exited already.
	_ = cmd.Wait()         // Its status is read below.
	return cmd.ProcessState.ExitCode()
}

// order is one task for the child: a claim to try, or else a release to render.
type order struct {
	Chart   string
	Charts  []string
	CRDs    []string
	Claim   *request
	Release *Release
}

// LimitError says why the child was stopped: the chart, under some values, is at fault.
type LimitError struct{ reason string }

func (e *LimitError) Error() string { return e.reason }

// ask has the child carry out one order, and decodes its reply. A child that does not reply is stopped.
func (p *process) ask(ctx context.Context, o order, reply any) error {
	if p.cmd == nil {
		o.CRDs = p.crds
	}
	message, err := json.Marshal(o)
	if err != nil {
		return &LimitError{"the values cannot be given to Helm: " + err.Error()}
	}
	if p.cmd == nil {
		if err := p.start(); err != nil {
			return fmt.Errorf("starting the process that renders %s: %w", o.Chart, err)
		}
	}
	timeout := cmp.Or(p.timeout, defaultTimeout)
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	child := p.cmd.Process
	spare := context.AfterFunc(ctx, func() { _ = child.Kill() })

	if _, err = p.requests.Write(message); err == nil {
		err = p.answers.Decode(reply)
	}
	switch inTime := spare(); {
	case !inTime:
		p.stop()
		return &LimitError{fmt.Sprintf("the render took more than %v", timeout)}
	case err == nil:
		return nil
	case p.stop() == exitMemory:
		return &LimitError{fmt.Sprintf("the render took more than %d MiB of memory", cmp.Or(p.memory, defaultMemory)>>20)}
	}
	return &LimitError{"the render crashed Helm's engine"}
}
