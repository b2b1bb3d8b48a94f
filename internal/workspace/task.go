package workspace

import (
	"context"
	"time"
)

// task is work that runs some time after it was last asked for, and never beside itself.
// So a burst of keystrokes costs one run, and those during a run cost one more.
type task struct{ timer *time.Timer }

func startTask(ctx context.Context, work func()) task {
	t := task{time.NewTimer(time.Hour)}
	t.timer.Stop()
	go func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-t.timer.C:
				work()
			}
		}
	}()
	return t
}

func (t task) after(delay time.Duration) { t.timer.Reset(delay) }
