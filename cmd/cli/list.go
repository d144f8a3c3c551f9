package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/nashlab/nashlab/internal/parse"
	"github.com/nashlab/nashlab/internal/text"
)

// section is one part of the list.
type section struct {
	kind  string
	items []named
}

func (a *app) sections() []section {
	return []section{
		{"games", a.namedGames()},
		{"learners", a.namedLearners()},
		{"experiments", namedExperiments()},
		{"strategies", namedStrategies()},
		{"agents", a.namedAgents()},
	}
}

func (a *app) listCommand() *cobra.Command {
	var kinds []string
	for _, s := range a.sections() {
		kinds = append(kinds, s.kind)
	}
	cmd := &cobra.Command{
		Use:   "list [games|learners|experiments|strategies|agents]",
		Short: "List the games, learners, experiments, strategies and agents",
		Long:  "List the games, learners, experiments, strategies of repeated games and agents,\nwith the defaults of their parameters. Given one kind, it also says what each means.",
		Example: `  nashlab list
  nashlab list learners`,
		Args:      wantArgs(0, 1),
		ValidArgs: kinds,
		RunE: func(_ *cobra.Command, args []string) error {
			sections := a.sections()
			if len(args) > 0 {
				i := parse.Find(args[0], kinds)
				if i < 0 {
					return parse.Unknown("kind", args[0], kinds)
				}
				sections = sections[i : i+1]
			}
			return a.list(sections, len(args) > 0)
		},
	}
	a.jsonFlag(cmd)
	return cmd
}

func (a *app) list(sections []section, explain bool) error {
	if a.json {
		result := map[string][]named{}
		for _, s := range sections {
			result[s.kind] = s.items
		}
		return a.printJSON(result)
	}
	for i, s := range sections {
		if i > 0 {
			a.printf("\n")
		}
		table := text.Table{Align: "ll"}
		if s.kind == "games" {
			repetition := namedRepetition()
			repetition.Name = "GAME" + repetition.Name
			s.items = append(s.items, repetition)
		}
		if s.kind == "agents" {
			s.items = append(s.items,
				named{Name: "FILE.star", Summary: "A script; start one with nashlab new FILE.star --kind agent"},
				named{Name: "exec:COMMAND", Summary: "A program that reads lines of JSON and answers with actions"})
		}
		for _, item := range s.items {
			table.Add(item.Name, item.Summary)
			for _, line := range paramLines(item, explain) {
				table.Add("", "  "+line)
			}
		}
		a.printf("%s", strings.ToUpper(s.kind[:1])+s.kind[1:])
		if s.kind == "strategies" {
			a.printf(" of a repeated game")
		}
		a.table(table)
	}
	a.paragraphs("Parameters follow a colon, as in ecard:citizens=3,loss=4. For a game's rules: nashlab show GAME")
	return nil
}

func paramLines(item named, explain bool) []string {
	var table text.Table
	var settings []string
	for _, p := range item.Params {
		setting := strings.TrimSuffix(p.Name+"="+p.Default, "=")
		settings = append(settings, setting)
		table.Add(setting, p.Help)
	}
	if explain && len(settings) > 0 {
		return strings.Split(strings.TrimSuffix(table.String(), "\n"), "\n")
	}
	return text.Wrap(strings.Join(settings, ", "), 72)
}
