package cli

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/gamefile"
	"github.com/nashlab/nashlab/games/repeated"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/parse"
)

// The strategies that every game has. Anything else is one of a repeated game, or a file.
const (
	exactStrategy   = "exact"
	uniformStrategy = "uniform"
	bestResponse    = "best-response"
)

// strategyFlag adds a flag that names a strategy; more are its choices beyond the usual ones.
func strategyFlag(cmd *cobra.Command, target *string, name, initial, help string, more ...string) {
	help += ": " + strings.Join(commonStrategies(more), ", ") + ", a name such as grim, or a file"
	typedFlag(cmd, name, "S", initial, help, func(typed string) (err error) {
		*target, err = checkStrategy(typed, more)
		return err
	})
	completeFlag(cmd, name, func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		return completeStrategies(typed, more)
	})
}

func commonStrategies(more []string) []string {
	return append([]string{exactStrategy, uniformStrategy}, more...)
}

// checkStrategy finds a mistake in a strategy's name before the game is built, and returns the name as it is spelt.
func checkStrategy(typed string, more []string) (string, error) {
	choices := commonStrategies(more)
	if i := parse.Find(typed, choices); i >= 0 {
		return choices[i], nil
	}
	name, _ := parse.NameAndParams(typed)
	switch {
	case strings.EqualFold(typed, bestResponse):
		return "", fault.Inputf("a best response needs a strategy to answer; give it to --against of eval or simulate")
	case strings.EqualFold(typed, "random"):
		return "", fault.Inputf("unknown strategy %s; did you mean %q?", parse.Quote(typed), uniformStrategy)
	case isNamedStrategy(typed), exists(typed), strings.ContainsAny(name, `./\`), strings.Contains(typed, `:\`):
		return typed, nil
	}
	var names []string
	for _, s := range namedStrategies() {
		names = append(names, s.Name)
	}
	if parse.Suggest(name, names) != "" {
		return "", parse.Unknown("strategy", name, names)
	}
	return "", parse.Unknown("strategy", typed,
		append(choices, "a name from nashlab list strategies", "a strategy file"))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func namedStrategies() (list []named) {
	for _, d := range repeated.Strategies() {
		list = append(list, named{d.Name, d.Aliases, d.Summary, d.Params})
	}
	return list
}

func isNamedStrategy(typed string) bool {
	name, _ := parse.NameAndParams(typed)
	return slices.ContainsFunc(namedStrategies(), func(s named) bool {
		return strings.EqualFold(name, s.Name) || parse.Find(name, s.Aliases) >= 0
	})
}

func completeStrategies(typed string, more []string) ([]string, cobra.ShellCompDirective) {
	var list []named
	for _, name := range commonStrategies(more) {
		list = append(list, named{Name: name})
	}
	words, directive := completeNames(append(list, namedStrategies()...), typed)
	for i, word := range words {
		words[i] = strings.TrimSuffix(word, "\t") // no description follows
	}
	return words, directive
}

// openStrategy returns the strategy that a [strategyFlag] names. In a repeated game a name wins over a file of the
// same name, which "./name" reaches.
func (a *app) openStrategy(ctx context.Context, game *games.Game, name string) (games.Strategy, error) {
	switch {
	case name == uniformStrategy:
		return game.Uniform(), nil
	case name == exactStrategy:
		return a.equilibrium(ctx, game)
	case isNamedStrategy(name) && (repeated.Of(game) != nil || !exists(name)):
		return repeated.Strategy(game, name)
	}
	return gamefile.LoadStrategy(name, game, a.gameOptions)
}
