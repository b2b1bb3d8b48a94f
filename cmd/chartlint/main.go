// Chartlint is a type checker for Helm charts.
package main

import (
	"os"

	"github.com/chartlint/chartlint/internal/cli"
)

func main() { os.Exit(cli.Main()) }
