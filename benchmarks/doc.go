// Package benchmarks measures the built command beside the real helm lint, and how its cost grows with its input.
// It has only benchmarks: docs/measurements.md tells how to run them.
package benchmarks
