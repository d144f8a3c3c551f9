// Package gameref finds the game that a person means by what they typed: a name
// such as "ecard:citizens=3", or a file such as "rules.star:size=4".
package gameref

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/catalog"
	"github.com/nashlab/nashlab/games/gamefile"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/parse"
)

// Extensions are the usual endings of a game file's name.
var Extensions = []string{".csv", ".tsv", ".nfg", ".efg", ".star"}

// Resolver holds what a name may refer to. The zero value knows the built-in games and files.
type Resolver struct {
	Extra []games.Definition // a user's own games, which hide built-in ones of the same name
	Dir   string             // where relative paths start; default the working directory
}

// Ref is a game that has been found but not yet built.
type Ref struct {
	Definition games.Definition // of a named game
	BuiltIn    bool
	Path       string // of a file; empty for a named game
	Params     string // "key=value,key=value"
}

// Definitions returns all named games, the built-in ones first.
func (r Resolver) Definitions() []games.Definition {
	builtIn := slices.DeleteFunc(catalog.All(), func(d games.Definition) bool { return indexOf(d.Name, r.Extra) >= 0 })
	return append(builtIn, r.Extra...)
}

func indexOf(name string, definitions []games.Definition) int {
	return slices.IndexFunc(definitions, func(d games.Definition) bool {
		return strings.EqualFold(name, d.Name) || parse.Find(name, d.Aliases) >= 0
	})
}

// Find resolves a game as typed. A name wins over a file of the same name, which "./name" reaches.
func (r Resolver) Find(typed string) (Ref, error) {
	name, params := parse.NameAndParams(typed)
	if i := indexOf(name, r.Extra); i >= 0 {
		return Ref{Definition: r.Extra[i], Params: params}, nil
	}
	builtIn := catalog.All()
	if i := indexOf(name, builtIn); i >= 0 {
		return Ref{Definition: builtIn[i], BuiltIn: true, Params: params}, nil
	}
	if path, params, ok := r.file(typed); ok {
		return Ref{Path: path, Params: params}, nil
	}
	return Ref{}, r.unknown(name)
}

// file splits a path from its parameters. A colon may also be part of the path, as in C:\rules.star.
func (r Resolver) file(typed string) (path, params string, ok bool) {
	var readings [][2]string // shortest path first
	for i, c := range typed {
		if (c == ':' || c == '：') && !isDriveColon(typed, i) {
			readings = append(readings, [2]string{typed[:i], typed[i+utf8.RuneLen(c):]})
		}
	}
	readings = append(readings, [2]string{typed, ""})
	for _, reading := range slices.Backward(readings) {
		if info, err := os.Stat(r.locate(reading[0])); err == nil && !info.IsDir() {
			return r.locate(reading[0]), reading[1], true
		}
	}
	// Nothing is there; opening what looks like a path will say so.
	path, params = readings[0][0], readings[0][1]
	return r.locate(path), params, strings.ContainsAny(path, `./\`)
}

func isDriveColon(typed string, i int) bool {
	return i == 1 && (strings.HasPrefix(typed[i:], `:\`) || strings.HasPrefix(typed[i:], ":/"))
}

func (r Resolver) locate(path string) string {
	if r.Dir == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(r.Dir, path)
}

func (r Resolver) unknown(name string) error {
	for _, extension := range Extensions {
		if _, err := os.Stat(r.locate(name + extension)); err == nil {
			return fault.Inputf("unknown game %s; did you mean %s?", parse.Quote(name), parse.Quote(name+extension))
		}
	}
	var names, aliases []string
	for _, d := range r.Definitions() {
		names, aliases = append(names, d.Name), append(aliases, d.Aliases...)
	}
	if parse.Suggest(name, names) == "" && parse.Suggest(name, aliases) != "" {
		names = aliases
	}
	return parse.Unknown("game", name, names)
}

// Open finds a game and builds it.
func (r Resolver) Open(ctx context.Context, typed string, options gamefile.Options) (*games.Game, error) {
	ref, err := r.Find(typed)
	if err != nil {
		return nil, err
	}
	return ref.Open(ctx, options)
}

// Open builds the game. A panic in its rules becomes an error.
func (ref Ref) Open(ctx context.Context, options gamefile.Options) (game *games.Game, err error) {
	defer fault.Catch("the rules of "+ref.String(), &err)
	if ref.Path != "" {
		return gamefile.Open(ctx, ref.Path, ref.Params, options)
	}
	return ref.Definition.Open(ctx, ref.Params, options.Options)
}

// String returns the game in a form that [Resolver.Find] takes.
func (ref Ref) String() string {
	name := ref.Path + ref.Definition.Name
	if ref.Params == "" {
		return name
	}
	return name + ":" + ref.Params
}
