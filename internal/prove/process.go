package prove

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"
)

// process is the parent's end of a child, which is started on demand.
type process struct {
	timeout time.Duration
	memory  int64

	cmd      *exec.Cmd
	requests io.Writer
	answers  *json.Decoder
}

func (p *process) start() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.Command(self)
	cmd.Env = append(os.Environ(), fmt.Sprintf("%s=%d", childVariable, p.memory))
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
	p.cmd, p.answers = cmd, json.NewDecoder(stdout)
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

// ask has the child try one claim. A child that does not answer is stopped.
func (p *process) ask(ctx context.Context, r request) (answer, error) {
	message, err := json.Marshal(r)
	if err != nil {
		return unproven("the values cannot be given to Helm: " + err.Error()), nil
	}
	if p.cmd == nil {
		if err := p.start(); err != nil {
			return answer{}, fmt.Errorf("starting the process that proves %s: %w", r.Chart, err)
		}
	}
	ctx, cancel := context.WithTimeout(ctx, p.timeout)
	defer cancel()
	child := p.cmd.Process
	spare := context.AfterFunc(ctx, func() { _ = child.Kill() })

	var a answer
	if _, err = p.requests.Write(message); err == nil {
		err = p.answers.Decode(&a)
	}
	switch inTime := spare(); {
	case !inTime:
		p.stop()
		return unproven(fmt.Sprintf("the render took more than %v", p.timeout)), nil
	case err == nil:
		return a, nil
	case p.stop() == exitMemory:
		return unproven(fmt.Sprintf("the render took more than %d MiB of memory", p.memory>>20)), nil
	}
	return unproven("the render crashed Helm's engine"), nil
}
