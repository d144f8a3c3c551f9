package cli

import (
	"github.com/spf13/cobra"

	"github.com/nashlab/nashlab/experiments"
)

func (a *app) plotCommand() *cobra.Command {
	var options experiments.Options
	cmd := &cobra.Command{
		Use:   "plot DIR",
		Short: "Redraw the figures and the report of a result folder",
		Long:  "Make the figures and the report of a result folder again from what is stored\nthere. Nothing is learned or played, and no game file is needed.",
		Example: `  nashlab plot results/tour-1a2b3c4d
  nashlab plot out --format svg,pdf`,
		Args: wantArgs(1, 1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return nil, cobra.ShellCompDirectiveFilterDirs
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			result, err := experiments.Redraw(cmd.Context(), args[0], a.experimentOptions(options))
			if err != nil {
				return err
			}
			return a.showResult(result, nil)
		},
	}
	formatFlag(cmd, &options)
	a.workersFlag(cmd)
	a.jsonFlag(cmd)
	return cmd
}
