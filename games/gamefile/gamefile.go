// Package gamefile reads games from payoff tables (.csv, .tsv), Gambit files (.nfg,
// .efg) and rules scripts (.star), writes them as Gambit files, and saves and loads
// strategies. docs/formats.md describes each format.
//
// Errors and warnings start with the file's path. Files are replaced atomically.
package gamefile

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/gamefile/internal/gambit"
	"github.com/nashlab/nashlab/games/gamefile/internal/sheet"
	"github.com/nashlab/nashlab/games/gamefile/internal/textfile"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/script"
)

// Options say how to read a file. The zero value works all that out from the
// file, and refuses one that has two readings.
type Options struct {
	// Options limit the game's size. The name defaults to that of the file, without its extension.
	games.Options

	// Cells settles what the cells of a payoff table hold: "pairs" or "numbers" (is 3,1 the
	// number 3.1?), or "decimal-point" or "decimal-comma" (is 1,500 more than a thousand?).
	Cells string

	Labels   string // which labels a payoff table has: "both", "rows", "columns" or "none"
	Encoding string // of a file that is not Unicode, such as "gbk" or "windows-1252"

	// Warn, if set, is told of whatever was adjusted or assumed in reading.
	Warn func(message string)
}

// warner returns a function that is never nil, and puts the path before each warning.
func (o Options) warner(path string) func(string) {
	return func(message string) {
		if o.Warn != nil {
			o.Warn(path + ": " + message)
		}
	}
}

func (o Options) readText(path string) (string, error) {
	data, err := textfile.Read(path)
	if err != nil {
		return "", err
	}
	return textfile.Decode(data, o.Encoding, o.warner(path))
}

// applyParams sets the options that are given for one file.
func (o *Options) applyParams(params string) error {
	fields := map[string]*string{"cells": &o.Cells, "labels": &o.Labels, "encoding": &o.Encoding}
	for param := range strings.FieldsFuncSeq(params, func(r rune) bool { return r == ',' }) {
		key, value, _ := strings.Cut(param, "=")
		field := fields[strings.ToLower(strings.TrimSpace(key))]
		if field == nil || value == "" {
			return fault.Inputf("only a rules script (.star) takes parameters; other files take just cells=…, labels=… and encoding=…")
		}
		*field = strings.TrimSpace(value)
	}
	return nil
}

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

// Open reads and compiles the game in a file. Params are those of a rules script, as
// "key=value,key=value". Any other file takes cells, labels and encoding, which
// then stand in for the options of those names.
func Open(ctx context.Context, path, params string, options Options) (*games.Game, error) {
	if extension(path) != ".star" {
		if err := options.applyParams(params); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	text, err := options.readText(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if extension(path) == ".star" { // its errors already start with the path, and its name has its parameters
		return script.Compile(ctx, path, []byte(text), params, options.Options)
	}
	options.Name = cmp.Or(options.Name, strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
	game, err := compile(ctx, path, text, options)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return game, nil
}

// otherExtensions are those of files that may be given for a game by mistake.
var otherExtensions = []string{".json", ".yaml", ".yml", ".py", ".go", ".gbt", ".xml", ".html"}

// compile reads a Gambit file or a payoff table.
func compile(ctx context.Context, path, text string, options Options) (*games.Game, error) {
	switch ext := extension(path); {
	case strings.TrimSpace(text) == "":
		return nil, fault.Inputf("the file is empty")
	case ext == ".nfg" || ext == ".efg" || gambit.Is(text):
		return gambit.Read(ctx, text, options.Options, options.warner(path))
	case slices.Contains(otherExtensions, ext):
		return nil, fault.Inputf("this is not a game file; those are payoff tables (.csv, .tsv), Gambit files (.nfg, .efg) and rules scripts (.star)")
	}
	tableOptions := sheet.Options{Options: options.Options, Cells: options.Cells, Labels: options.Labels}
	return sheet.Read(ctx, text, tableOptions, options.warner(path))
}
