package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/parse"
)

func (a *app) unknownCommand(root *cobra.Command, name string) error {
	var advice string
	switch _, notGame := a.resolver.Find(name); {
	case notGame == nil:
		advice = "put a command before a game, as in: nashlab solve GAME"
	case strings.EqualFold(name, "version"):
		advice = "write nashlab --version"
	case strings.EqualFold(name, "explain"):
		advice = "write nashlab solve GAME --explain"
	default:
		return parse.Unknown("command", name, commandNames(root))
	}
	return fault.Inputf("unknown command %s; %s", parse.Quote(name), advice)
}

func (a *app) explainFlagError(cmd *cobra.Command, err error) error {
	if words := cmd.Flags().Args(); !cmd.HasParent() && len(words) > 0 {
		return a.unknownCommand(cmd, words[0])
	}
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		if flag := invalid.GetFlag(); flag.Value.Type() == "bool" {
			return fault.Inputf("--%s takes no value", flag.Name)
		} else if fault.IsInput(err) {
			return fmt.Errorf("--%s: %w", flag.Name, invalid.Unwrap())
		}
	}
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		typed := "--" + unknown.GetSpecifiedName()
		if short := unknown.GetSpecifiedShortnames(); short != "" {
			typed = "-" + short
		}
		return fault.Inputf("unknown flag %s; %s", parse.Quote(typed), a.flagAdvice(cmd, strings.TrimLeft(typed, "-")))
	}
	return fault.Input(err)
}

// flagAdvice says what may have been meant by a flag that the command lacks.
func (a *app) flagAdvice(cmd *cobra.Command, name string) string {
	if words := cmd.Flags().Args(); len(words) > 0 {
		ref, err := a.resolver.Find(words[0])
		if err == nil &&
			slices.ContainsFunc(ref.Definition.Params, func(p games.Param) bool { return p.Name == name }) {
			return fmt.Sprintf("a parameter follows its game, as in %s:%s=VALUE", ref.Definition.Name, name)
		}
	}
	var owners []string
	for _, other := range cmd.Root().Commands() {
		if other != cmd && other.Flags().Lookup(name) != nil {
			owners = append(owners, other.Name())
		}
	}
	var names []string
	cmd.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, f.Name) })
	switch near := parse.Suggest(name, names); {
	case near == name:
		return "did you mean --" + near + "?"
	case len(owners) > 0 && !cmd.HasParent():
		return "flags follow their command"
	case slices.Contains(owners, "learn") && !slices.Contains(owners, "run") &&
		(cmd.Name() == "run" || cmd.Name() == "submit"):
		return "set it in the spec, or use nashlab learn"
	case len(owners) > 0:
		return "it belongs to " + strings.Join(owners, ", ")
	case near != "":
		return "did you mean --" + near + "?"
	}
	return "see " + cmd.CommandPath() + " --help"
}

// wantArgs accepts from least to most arguments, or any number from least if most is negative.
func wantArgs(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		advice := "write nashlab " + cmd.Use
		switch {
		case len(args) < least:
			return fault.Inputf("an argument is missing; %s (examples: %s --help)", advice, cmd.CommandPath())
		case most < 0 || len(args) <= most:
			return nil
		case most > 0 && strings.Contains(args[most], "=") && !strings.Contains(args[most], ":"):
			advice = "parameters go without spaces, as in name:key=value,key=value"
		case cmd.Flags().Lookup("strategy") != nil:
			advice += " --strategy S"
		case cmd.Flags().Lookup("learner") != nil:
			advice += " --learner L; for several games, use bench or a spec"
		}
		return fault.Inputf("unexpected argument %s; %s", parse.Quote(args[most]), advice)
	}
}
