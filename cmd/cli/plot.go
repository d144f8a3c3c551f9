package cli

import (
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/records"
	"github.com/nashlab/nashlab/internal/runner"
)

func (a *app) plotCommand() *cobra.Command {
	var options runner.Options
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
			if inner := resultFoldersIn(args[0]); len(inner) > 0 {
				return fault.Inputf("%s holds result folders; name one, such as %s", args[0], inner[0])
			}
			result, err := runner.Redraw(cmd.Context(), args[0], a.experimentOptions(options))
			if err != nil {
				return err
			}
			return a.showResult(result, result)
		},
	}
	formatFlag(cmd, &options)
	a.workersFlag(cmd)
	a.jsonFlag(cmd)
	return cmd
}

// resultFoldersIn lists the result folders directly inside dir, unless it is one itself.
func resultFoldersIn(dir string) (folders []string) {
	if records.Folder(dir).Has(records.ManifestFile) {
		return nil
	}
	entries, _ := os.ReadDir(dir) // Redraw explains a folder that cannot be read
	for _, entry := range entries {
		if inner := filepath.Join(dir, entry.Name()); records.Folder(inner).Has(records.ManifestFile) {
			folders = append(folders, inner)
		}
	}
	return folders
}
