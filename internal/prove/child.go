package prove

import (
	"encoding/gob"
	"encoding/json"
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"strconv"
	"time"

	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/chart"
)

// childVariable marks the environment of a child, and holds its limit on memory.
const childVariable = "CHARTLINT_PROVE_CHILD"

// exitMemory is the status of a child that went past its limit.
const exitMemory = 86

// IsChild reports whether a Prover or a Renderer started this process.
func IsChild() bool { return os.Getenv(childVariable) != "" }

// Child answers its parent on the standard streams. It does not return.
func Child() {
	limit, err := strconv.ParseUint(os.Getenv(childVariable), 10, 64)
	if err != nil {
		limit = defaultMemory
	}
	go watchMemory(limit)

	orders := make(chan order)
	go readOrders(orders)
	// Most of a reply is rendered text, which gob copies and JSON would escape.
	replies := gob.NewEncoder(os.Stdout)
	var loader *chart.Loader
	var given *kubetypes.Definitions
	var s *session
	for o := range orders {
		if loader == nil {
			loader = chart.NewLoader().For(4)
			loader.Store = chart.NewStore(o.Charts)
			given = kubetypes.DefinitionsOf(o.CRDs)
		}
		if s == nil || s.path != o.Chart || o.Release != nil && o.Release.Helm != s.helm {
			if s = newSession(loader, o.Chart); o.Release != nil {
				s.adapt(o.Release.Helm)
			}
		}
		if o.Claim != nil {
			s.learnKinds(loader, given)
			err = replies.Encode(s.prove(*o.Claim))
		} else {
			err = replies.Encode(s.render(*o.Release))
		}
		if err != nil {
			os.Exit(1)
		}
	}
}

// readOrders keeps reading during a render, so that a child that loops still ends with its parent.
func readOrders(orders chan<- order) {
	for input := json.NewDecoder(os.Stdin); ; {
		var o order
		if input.Decode(&o) != nil {
			os.Exit(0)
		}
		orders <- o
	}
}

// watchMemory ends the process once the runtime holds more than the limit. A
// single huge allocation counts as soon as it is mapped, before it is filled.
// Unlike a limit set with the system, this works on all of them.
//
// It also decides when to collect garbage. Left to the runtime, a huge
// allocation starts a collection, which stops this goroutine until the memory is filled.
func watchMemory(limit uint64) {
	runtime.GOMAXPROCS(max(2, runtime.GOMAXPROCS(0)))
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(math.MaxInt64)
	collect := make(chan struct{})
	go func() {
		for range collect {
			runtime.GC()
		}
	}()
	samples := []metrics.Sample{
		{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"},
		{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/gc/heap/live:bytes"},
	}
	for range time.Tick(2 * time.Millisecond) {
		metrics.Read(samples)
		total, released := samples[0].Value.Uint64(), samples[1].Value.Uint64()
		objects, live := samples[2].Value.Uint64(), samples[3].Value.Uint64()
		if total-released > limit {
			os.Exit(exitMemory)
		}
		if objects > live+limit/16 {
			select {
			case collect <- struct{}{}:
			default:
			}
		}
	}
}
