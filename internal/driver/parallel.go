package driver

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
)

// parallel does the work for each job, as many at once as there are processors. Every other worker takes
// its jobs from the far end, so that of jobs in order of size the largest are not all in memory together.
func parallel(jobs []*job, work func(*job)) {
	var mu sync.Mutex
	take := func(fromEnd bool) (j *job) {
		mu.Lock()
		defer mu.Unlock()
		if last := len(jobs) - 1; last >= 0 && fromEnd {
			j, jobs = jobs[last], jobs[:last]
		} else if last >= 0 {
			j, jobs = jobs[0], jobs[1:]
		}
		return j
	}
	var workers sync.WaitGroup
	for i := range min(runtime.GOMAXPROCS(0), len(jobs)) {
		workers.Go(func() {
			for j := take(i%2 == 1); j != nil; j = take(i%2 == 1) {
				work(j)
			}
		})
	}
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
