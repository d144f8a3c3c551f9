// Package strategyfile reads and writes strategies: as JSON, which programs save, and
// as CSV, which people write. Both go by the names of decisions and actions.
//
// A JSON file has one row for each decision. A CSV file is first read into entries (read_csv.go), which may leave out
// the player and have * for a decision or an action. Each decision then takes its probabilities from the most
// specific entries that apply to it (resolve.go).
package strategyfile

import (
	"github.com/nashlab/nashlab/internal/fault"
)

const (
	formatName = "nashlab-strategy"
	version    = 1
)

// header is what a JSON file has before its rows.
type header struct {
	Format  string   `json:"format"`
	Version int      `json:"version"`
	Game    string   `json:"game"`
	Digest  string   `json:"digest"`
	Players []string `json:"players"`
}

func errNewerVersion(saved string) error {
	return fault.Inputf("the file has format version %s, but this nashlab reads only version %d; use a newer nashlab",
		saved, version)
}

const saveFunction = fault.Symbol("gamefile.SaveStrategy")
