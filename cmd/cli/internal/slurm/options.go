package slurm

import (
	"os"
	"slices"
	"strings"

	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/parse"
)

// reserved are the options of sbatch that the plan depends on, with their short forms.
var reserved = []string{
	"--array", "-a", "--output", "-o", "--wait", "-W", "--cpus-per-task", "-c",
	"--wrap", "--test-only", "--quiet", "-Q",
}

// reservedVariables would make the merge an array, keep the array's sbatch from returning,
// or take the jobs' messages out of their logs. The plan's arguments do not override them all.
var reservedVariables = []string{"SBATCH_ARRAY_INX", "SBATCH_WAIT", "SBATCH_OUTPUT", "SBATCH_ERROR"}

// switches are the short options of sbatch that take no value, so that another may follow in the same word.
const switches = "hHOsvV"

// splitOption returns the name and the value of an argument such as --account=lab or -Alab.
// Of a bundle such as -HAlab, it returns the first option that is not among the switches.
func splitOption(arg string) (name, value string) {
	if strings.HasPrefix(arg, "--") {
		name, value, _ = strings.Cut(arg, "=")
		return name, value
	}
	rest := strings.TrimLeft(arg[1:], switches)
	if rest == "" {
		return arg, ""
	}
	return "-" + rest[:1], rest[1:]
}

// Check refuses extra options that would break the plan.
func (r Resources) Check() error {
	for _, arg := range r.Extra {
		if len(arg) < 2 || arg[0] != '-' {
			return errNotAnOption(arg)
		}
		name, _ := splitOption(arg)
		if name == "--" || strings.Contains(name, " ") {
			return errNotAnOption(arg)
		}
		for _, option := range reserved {
			if strings.HasPrefix(option, name) { // sbatch takes any start of a long option's name
				return fault.Inputf("--sbatch-arg cannot set %s, which submit needs for itself; see --shards, --cpus, --out, --wait and --dry-run", option)
			}
		}
	}
	return nil
}

func errNotAnOption(arg string) error {
	return fault.Inputf("--sbatch-arg takes one option with its value, as in --sbatch-arg=--account=lab, but got %s",
		parse.Quote(arg))
}

// IgnoredVariables returns the variables of the environment that sbatch would read, and that are kept from it.
func IgnoredVariables() []string {
	return slices.DeleteFunc(slices.Clone(reservedVariables), func(name string) bool {
		_, set := os.LookupEnv(name)
		return !set
	})
}

// environment returns that of this process, without the reserved variables.
func environment() []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(reservedVariables, name)
	})
}

// clusters returns those among which sbatch may choose, or none if the jobs go to the local one.
func (r Resources) clusters() []string {
	list := os.Getenv("SBATCH_CLUSTERS") + "," + os.Getenv("SLURM_CLUSTERS")
	for _, arg := range r.Extra {
		if name, value := splitOption(arg); name == "-M" || name == "--cluster" || name == "--clusters" {
			list = value
		}
	}
	return strings.FieldsFunc(list, func(c rune) bool { return c == ',' })
}
