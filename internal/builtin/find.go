package builtin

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
		for _, extension := range gameref.SpecExtensions {
			if _, err := os.Stat(typed + extension); err == nil {
				return spec, fault.Inputf("unknown experiment %s; did you mean %s?", parse.Quote(typed), parse.Quote(typed+extension))
			}
		}
		return spec, unknown
	}
	return records.ReadSpec(typed)
}

func isGameFile(path string) bool {
	return slices.ContainsFunc(gameref.Extensions, func(ext string) bool { return strings.HasSuffix(strings.ToLower(path), ext) })
}
