package prove

import (
	"encoding/json"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"strconv"
	"time"
)

// childVariable marks the environment of a child, and holds its limit on memory.
const childVariable = "CHARTLINT_PROVE_CHILD"

// exitMemory is the status of a child that went past its limit.
const exitMemory = 86

// IsChild reports whether a Prover started this process.
func IsChild() bool { return os.Getenv(childVariable) != "" }

// Child answers a Prover on the standard streams. It does not return.
func Child() {
	limit, err := strconv.ParseInt(os.Getenv(childVariable), 10, 64)
	if err != nil {
		limit = DefaultMemory
	}
	go watchMemory(limit)

	requests := make(chan request)
	go readRequests(requests)
	answers := json.NewEncoder(os.Stdout)
	var s *session
	for r := range requests {
		if s == nil {
			s = newSession(r.Chart)
		}
		if answers.Encode(s.prove(r)) != nil {
			os.Exit(1)
		}
	}
}

// readRequests keeps reading during a render, so that a child that loops still ends with its parent.
func readRequests(requests chan<- request) {
	for input := json.NewDecoder(os.Stdin); ; {
		var r request
		if input.Decode(&r) != nil {
			os.Exit(0)
		}
		requests <- r
	}
}

// watchMemory ends the process once the runtime holds more than the limit. A
// single huge allocation counts as soon as it is mapped, before it is filled.
// Unlike a limit set with the system, this works on all of them.
func watchMemory(limit int64) {
	runtime.GOMAXPROCS(max(2, runtime.GOMAXPROCS(0)))
	debug.SetGCPercent(400)
	debug.SetMemoryLimit(limit / 2) // Garbage must not be what passes the limit.
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	for range time.Tick(5 * time.Millisecond) {
		metrics.Read(samples)
		if samples[0].Value.Uint64()-samples[1].Value.Uint64() > uint64(limit) {
			os.Exit(exitMemory)
		}
	}
}
