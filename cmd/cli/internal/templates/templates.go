// Package templates writes commented files for a user to start from.
package templates

import (
	"cmp"
	"embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/parse"
)

//go:embed files
var files embed.FS

// Kinds names the kinds of script. The first is the default.
var Kinds = []string{"simultaneous", "turns", "hidden", "one-move", "agent"}

// Write creates a file of the sort that its extension names, and returns the
// command that takes it. Kind is one of [Kinds] or empty. It never replaces a file.
func Write(path, kind string) (command string, err error) {
	extension := strings.ToLower(filepath.Ext(path))
	name, command := "table.csv", "solve"
	switch extension {
	case ".star":
		name = cmp.Or(kind, Kinds[0]) + ".star"
		if kind == "agent" {
			command = "simulate pd@repeated:rounds=20 --against tit-for-tat --strategy"
		}
	case ".yaml", ".yml":
		name = "experiment.yaml"
		command = "run"
	case ".csv", ".tsv":
	default:
		return "", fault.Inputf("the name %s must end in .star (rules), .csv or .tsv (a payoff table) or .yaml (an experiment)", parse.Quote(filepath.Base(path)))
	}
	if kind != "" && extension != ".star" {
		return "", fault.Inputf("--kind is for scripts, whose names end in .star")
	}
	data, err := files.ReadFile("files/" + name)
	if err != nil {
		return "", parse.Unknown("kind", kind, Kinds)
	}
	if extension == ".tsv" {
		data = []byte(strings.ReplaceAll(string(data), ",", "\t"))
	}
	return command, create(path, data)
}

func create(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	switch {
	case errors.Is(err, fs.ErrExist):
		return fault.Inputf("%s exists already, and is left as it is; choose another name", path)
	case errors.Is(err, fs.ErrNotExist):
		return fault.Inputf("there is no folder %s", filepath.Dir(path))
	case err != nil:
		return fault.Input(err)
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(path) // a part would block the next try
	}
	return err
}
