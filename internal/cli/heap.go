package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// A chart's facts all die together, so at Go's usual pace most collections of a small heap find nothing to free.
// The collector waits instead until the runtime's memory fills some room.
const (
	usualRoom = 100 << 20
	// oneChartRoom is larger, since with one chart no facts die before the run ends.
	oneChartRoom = 160 << 20
)

// isPacedByUser reports whether the environment has settings for the collector, which then stand.
func isPacedByUser() bool { return os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" }

func paceCollector() {
	if isPacedByUser() {
		return
	}
	debug.SetGCPercent(-1)
	useHugePages(usualRoom)
	debug.SetMemoryLimit(usualRoom)
	keepRoom(struct{}{})
}

// keepRoom makes the room half as large again as what is live, or more, now and after each collection.
func keepRoom(struct{}) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	growRoom(int64(live[0].Value.Uint64()) * 3 / 2)
	runtime.AddCleanup(new(*byte), keepRoom, struct{}{})
}

func paceForOneChart() {
	if !isPacedByUser() {
		growRoom(oneChartRoom)
	}
}

func growRoom(size int64) { debug.SetMemoryLimit(max(size, debug.SetMemoryLimit(-1))) }
