package studies

import (
	"os"
	"slices"
	"strings"

	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/gameref"
	"github.com/nashlab/nashlab/internal/parse"
	"github.com/nashlab/nashlab/internal/records"
)

// FindSpec returns a built-in experiment, or reads a file. A name wins over a file of that name.
func FindSpec(typed string, resolver gameref.Resolver) (records.Spec, error) {
	spec, unknown := Spec(typed)
	if unknown == nil {
		return spec, nil
	}
	if ref, err := resolver.Find(typed); err == nil && (ref.Path == "" || isGameFile(ref.Path)) {
		return spec, fault.Inputf("%s is a game, and run takes an experiment; try nashlab learn", parse.Quote(typed))
	}
	if _, err := os.Stat(typed); err != nil && !strings.ContainsAny(typed, `./\`) {
		return spec, unknown
	}
	return records.ReadSpec(typed)
}

func isGameFile(path string) bool {
	return slices.ContainsFunc(gameref.Extensions, func(ext string) bool { return strings.HasSuffix(strings.ToLower(path), ext) })
}
