package cli

import (
	"github.com/spf13/cobra"

	"github.com/nashlab/nashlab/cmd/cli/internal/templates"
	"github.com/nashlab/nashlab/internal/text"
)

func (a *app) newCommand() *cobra.Command {
	var kind string
	cmd := &cobra.Command{
		Use:   "new FILE",
		Short: "Write a commented game, agent or experiment to start from",
		Long: `Write a commented file to start from: rules (.star), a payoff table (.csv, .tsv)
or an experiment (.yaml). It never replaces a file. Rules come in four kinds:

  simultaneous  any number move at once, round after round (the default)
  turns         any number take turns, with nothing hidden
  hidden        any number take turns, and some things are hidden
  one-move      any number move once, all at the same time

With --kind agent the script is no game but a player, for --strategy or --against.`,
		Example: `  nashlab new table.csv
  nashlab new mine.star
  nashlab new cards.star --kind hidden
  nashlab new bot.star --kind agent
  nashlab new study.yaml`,
		Args: wantArgs(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			next, err := templates.Write(args[0], kind)
			if err != nil {
				return err
			} else if a.json {
				return a.printJSON(map[string]string{"file": args[0]})
			}
			a.printf("Wrote %s. Edit it, or try it as it is: nashlab %s %s\n",
				text.Visible(args[0]), next, text.Visible(text.Shell(args[0])))
			return nil
		},
	}
	choiceFlag(cmd, &kind, "kind", "", "the kind of script", templates.Kinds...)
	a.jsonFlag(cmd)
	return cmd
}
