package flow

import (
	"fmt"

	"github.com/chartlint/chartlint/chart"
)

// filePanic is a panic that knows which file was being analysed.
type filePanic struct {
	file  string
	cause string
}

func (p filePanic) File() string { return p.file }

func (p filePanic) String() string { return p.cause }

// NameFileOnPanic adds the template's file to a panic that passes through. It must be deferred.
func NameFileOnPanic(t *chart.Template) {
	if cause := recover(); cause != nil {
		panic(filePanic{t.File.Path, fmt.Sprint(cause)})
	}
}
