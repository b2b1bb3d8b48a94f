package driver

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
)

// parallel does the work for each job, starting them in order, as many at once as there are processors.
func parallel(jobs []*job, work func(*job)) {
	queue := make(chan *job)
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(jobs)) {
		workers.Go(func() {
			for j := range queue {
				work(j)
			}
		})
	}
	for _, j := range jobs {
		queue <- j
	}
	close(queue)
	workers.Wait()
}

// largestFirst orders the jobs so that a run does not end on one large chart while other
// processors idle. The size of values.yaml, or of the archive, stands for that of the chart.
func largestFirst(jobs []*job) []*job {
	sizes := map[*job]int64{}
	for _, j := range jobs {
		for _, name := range []string{filepath.Join(j.path, "values.yaml"), j.path} {
			if info, err := os.Stat(name); err == nil {
				sizes[j] = info.Size()
				break
			}
		}
	}
	return slices.SortedStableFunc(slices.Values(jobs), func(a, b *job) int { return cmp.Compare(sizes[b], sizes[a]) })
}

// stage announces a stage of a run, and returns the function that counts a step of it, from any goroutine.
func (l *Linter) stage(name string, total int) (step func()) {
	if l.Progress == nil {
		return func() {}
	}
	var mu sync.Mutex
	done := 0
	l.Progress(name, done, total)
	return func() {
		mu.Lock()
		defer mu.Unlock()
		done++
		l.Progress(name, done, total)
	}
}
