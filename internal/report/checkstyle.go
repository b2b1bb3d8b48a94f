package report

import (
	"bytes"
	"encoding/xml"
)

type (
	checkstyleReport struct {
		XMLName xml.Name         `xml:"checkstyle"`
		Version string           `xml:"version,attr"`
		Files   []checkstyleFile `xml:"file"`
	}
	checkstyleFile struct {
		Name   string            `xml:"name,attr"`
		Errors []checkstyleError `xml:"error"`
	}
	checkstyleError struct {
		Line     int    `xml:"line,attr"`
		Column   int    `xml:"column,attr"`
		Severity string `xml:"severity,attr"`
		Message  string `xml:"message,attr"`
		Source   string `xml:"source,attr"`
	}
)

func writeCheckstyle(out *bytes.Buffer, r *Report) error {
	doc := checkstyleReport{Version: "4.3"}
	for _, f := range r.Findings {
		name, from := Printable(r.path(f.Span)), f.Span.From()
		if len(doc.Files) == 0 || doc.Files[len(doc.Files)-1].Name != name {
			doc.Files = append(doc.Files, checkstyleFile{Name: name})
		}
		file := &doc.Files[len(doc.Files)-1]
		file.Errors = append(file.Errors, checkstyleError{from.Line, from.Column, f.Severity.String(), describe(f), "chartlint." + f.Rule})
	}
	return encodeXML(out, doc)
}

func encodeXML[T any](out *bytes.Buffer, doc T) error {
	text, err := xml.MarshalIndent(doc, "", "  ")
	if err != nil {
		return err
	}
	out.WriteString(xml.Header + string(text) + "\n")
	return nil
}
