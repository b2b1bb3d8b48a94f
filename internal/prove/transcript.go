package prove

import (
	"fmt"
	"log"
	"slices"
	"strconv"
	"strings"
	"text/template/parse"

	helmchart "helm.sh/helm/v3/pkg/chart"
)

// In its lint mode the engine goes on past required and fail, and logs their messages after these.
const (
	loggedFail     = "[INFO] Fail: "
	loggedRequired = "[INFO] Missing required value: "
)

// The log names no place, so we put our own into the messages, between these.
const (
	runningMark = "\x01"
	siteMark    = "\x02"
)

// transcript reads the engine's log during one render. It takes over the log of the process, which is the child.
type transcript struct {
	// sited has each call of required and fail say where it is, which moves the code beside it.
	sited bool
	// running is the name of the target that started last.
	running  string
	refusals []Failure
}

// start begins an attempt. Beside each target it adds a template that runs just before it, and logs its name.
func (t *transcript) start(targets []*file, add func(c *helmchart.Chart, name, content string)) {
	t.running, t.refusals = "", nil
	log.SetFlags(0)
	log.SetOutput(t)
	for _, f := range targets {
		add(f.chart, f.name+" ", fmt.Sprintf("{{fail %q}}", runningMark+f.fullName))
	}
}

// Write takes one entry of the log.
func (t *transcript) Write(entry []byte) (int, error) {
	message, ok := strings.CutPrefix(strings.TrimSuffix(string(entry), "\n"), loggedFail)
	if !ok {
		message, ok = strings.CutPrefix(message, loggedRequired)
	}
	if name, isStart := strings.CutPrefix(message, runningMark); isStart {
		t.running = name
	} else if ok && t.running != "" {
		refusal := Failure{Template: t.running, Refused: true, Message: message}
		if parts := strings.SplitN(message, siteMark, 4); len(parts) == 4 {
			refusal.Site, refusal.Message = parts[1], parts[3]
			refusal.Offset, _ = strconv.Atoi(parts[2]) // contentOf wrote it
		}
		t.refusals = append(t.refusals, refusal)
	}
	return len(entry), nil
}

func (t *transcript) refusalsOf(template string) []Failure {
	return slices.DeleteFunc(slices.Clone(t.refusals), func(f Failure) bool { return f.Template != template })
}

// contentOf returns the text that the engine gets for a file.
func (t *transcript) contentOf(f *file) string {
	if !t.sited || !strings.Contains(f.content, "required") && !strings.Contains(f.content, "fail") {
		return f.content
	}
	var insertions []edit
	tree := f.syntax()
	tree.Walk(func(n parse.Node) bool {
		command, ok := n.(*parse.CommandNode)
		if !ok {
			return true
		}
		if function, ok := command.Args[0].(*parse.IdentifierNode); ok && (function.Ident == "required" || function.Ident == "fail") {
			start := tree.RangeOf(command).Start
			site := fmt.Sprintf("print %q ", siteMark+f.fullName+siteMark+strconv.Itoa(f.unadapted(start))+siteMark)
			if len(command.Args) == 1 {
				insertions = append(insertions, insertion(start, site+"| "))
			} else {
				message := tree.RangeOf(command.Args[1])
				insertions = append(insertions, insertion(message.Start, "("+site), insertion(message.End, ")"))
			}
		}
		return true
	})
	return applyEdits(f.content, insertions)
}
