package cli

import (
	"os"
	"runtime/debug"
)

// A chart's facts all die together, so at Go's usual pace most collections of a small heap find
// nothing to free. With these the heap may grow by 56 MiB and half of what is live between two.
const (
	ballastSize = 112 << 20
	gcPercent   = 50
)

// paceCollector slows the garbage collector down for as long as its result is kept alive.
// The ballast is never touched, so it takes no memory.
func paceCollector() (ballast []byte) {
	if os.Getenv("GOGC") != "" {
		return nil
	}
	debug.SetGCPercent(-1) // or making the ballast would start a collection
	ballast = make([]byte, ballastSize)
	debug.SetGCPercent(gcPercent)
	return ballast
}

// paceForOneChart doubles the room between collections. With one chart no facts die before the run ends.
func paceForOneChart() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(2 * gcPercent)
	}
}
