package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// heapFloor is the heap that a run may fill before it is worth collecting.
	heapFloor = 96 << 20
	// leastGrowth is the percentage by which a heap past the floor may grow between collections.
	leastGrowth = 50
)

// paceCollector has the garbage collector wait for heapFloor. A chart's facts all die
// together, so at Go's usual pace most collections of a small heap find nothing to free.
func paceCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	const firstGoal = 4 << 20 // Go's, at 100 percent
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	var adjust func(struct{})
	adjust = func(struct{}) {
		metrics.Read(live)
		debug.SetGCPercent(max(int(100*heapFloor/max(live[0].Value.Uint64(), firstGoal))-100, leastGrowth))
		// The cleanup of an object that is already garbage runs after the next collection.
		runtime.AddCleanup(new([64]byte), adjust, struct{}{})
	}
	adjust(struct{}{})
}
