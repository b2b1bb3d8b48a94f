package cli

import (
	"runtime"
	"syscall"
)

// useHugePages asks for huge pages under the next part of the heap, by way of a block that is freed untouched.
// Faults of small pages are a seventh of a short run.
func useHugePages(size int) {
	_ = syscall.Madvise(make([]byte, size), syscall.MADV_HUGEPAGE) // It is only advice.
	runtime.GC()
}
