// Package conformance holds chartlint's verdicts on objects to those of a real Kubernetes API server.
// It has only tests, which are skipped unless they are told where that server is: CONTRIBUTING.md says how to run them.
package conformance
