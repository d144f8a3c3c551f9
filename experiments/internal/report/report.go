// Package report writes the results of an experiment as one HTML page that needs no other file.
package report

import (
	_ "embed"
	"encoding/base64"
	"html/template"
	"io"
	"os"
	"path/filepath"

	"github.com/nashlab/nashlab/experiments/internal/records"
	"github.com/nashlab/nashlab/internal/text"
)

// Page is a whole report. All of its strings are plain text.
type Page struct {
	Title    string
	Question string
	Checks   []records.Check
	Sections []Section
	Commands []string // that repeat the experiment
	Spec     string   // the spec file that they read, if any
	Build    string
}

// Section is a part of the page under one heading.
type Section struct {
	Title   string
	Notes   []string
	Tables  []text.Table
	Images  []Image
	Details []text.Table // folded away until opened
}

// Image is a PNG or SVG file, which is copied into the page.
type Image struct {
	Path string
	Alt  string
}

//go:embed page.html
var source string

var page = template.Must(template.New("page").Funcs(template.FuncMap{"visible": text.Visible}).Parse(source))

// Write writes the page.
func (p Page) Write(w io.Writer) error { return page.Execute(w, p) }

// Failed returns the checks that failed.
func (p Page) Failed() []records.Check { return records.Failed(p.Checks) }

// URL returns the image as a data URL. Images are read one at a time as the page is written.
func (i Image) URL() (template.URL, error) {
	data, err := os.ReadFile(i.Path)
	kind := "image/png"
	if filepath.Ext(i.Path) == ".svg" {
		kind = "image/svg+xml"
	}
	return template.URL("data:" + kind + ";base64," + base64.StdEncoding.EncodeToString(data)), err
}
