package cli

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/nashlab/nashlab/internal/text"
)

// readingFlag is the annotation of the flags that say how to read a game, which the help lists apart.
const readingFlag = "reading"

// printUsage is the part of a command's help that follows its description.
func (a *app) printUsage(cmd *cobra.Command) error {
	usage := cmd.UseLine()
	if cmd.HasSubCommands() {
		usage = cmd.CommandPath() + " COMMAND"
	}
	a.printf("Usage:\n  %s\n\nExamples:\n%s\n", usage, cmd.Example)
	if cmd.HasSubCommands() {
		a.printf("\nCommands:\n")
		for _, sub := range cmd.Commands() {
			if !sub.Hidden {
				a.printf("  %-11s %s\n", sub.Name(), sub.Short)
			}
		}
	}
	var own, reading []*pflag.Flag
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		if f.Annotations[readingFlag] != nil {
			reading = append(reading, f)
		} else if f.Name != "help" {
			own = append(own, f)
		}
	})
	a.printFlags("Flags", own)
	a.printFlags("Reading games", reading)
	if !cmd.HasParent() {
		a.printf("\nFor a command's flags and examples: nashlab COMMAND --help\n")
	}
	return nil
}

func (a *app) printFlags(title string, flags []*pflag.Flag) {
	const indent = 23
	if len(flags) > 0 {
		a.printf("\n%s:\n", title)
	}
	for _, f := range flags {
		value, help := pflag.UnquoteUsage(f)
		if f.DefValue != "" && f.DefValue != "false" && f.DefValue != "[]" {
			help += " (default " + f.DefValue + ")"
		}
		lines := text.Wrap(help, 80-indent)
		if i := strings.Index(help, " (default "); i >= 0 && !strings.Contains(lines[len(lines)-1], "(default ") {
			lines = append(text.Wrap(help[:i], 80-indent), text.Wrap(help[i+1:], 80-indent)...)
		}
		a.printf("  %-*s %s\n", indent-3, "--"+f.Name+" "+value, strings.Join(lines, "\n"+strings.Repeat(" ", indent)))
	}
}
