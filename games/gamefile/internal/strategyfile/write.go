package strategyfile

import (
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/engine"
)

// WriteJSON writes a strategy with one decision a line.
func WriteJSON(w io.Writer, s games.Strategy) error {
	game := s.Game()
	fields := header{formatName, version, game.Name(), game.Digest(), game.Players()}
	head, err := json.MarshalIndent(fields, "", "  ")
	if err != nil {
		return err
	}
	fmt.Fprintf(w, "%s,\n  \"strategy\": [", strings.TrimSuffix(string(head), "\n}"))
	separator := ""
	for _, row := range s.Rows() {
		line, err := json.Marshal(row)
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintf(w, "%s\n    %s", separator, line); err != nil {
			return err
		}
		separator = ","
	}
	_, err = io.WriteString(w, "\n  ]\n}\n")
	return err
}

// WriteCSV writes a strategy with one action a line. The format's version has
// a column of its own, so that the file stays a plain table.
func WriteCSV(w io.Writer, s games.Strategy, separator string) error {
	g := engine.Unwrap(s.Game())
	header := strings.Join([]string{"player", "decision", "action", "probability", "format"}, separator)
	if !hasASCIILabels(g) { // without the mark, Excel takes UTF-8 for the local code page
		header = "\ufeff" + header
	}
	if _, err := fmt.Fprintln(w, header); err != nil {
		return err
	}
	format := fmt.Sprint(formatName, " ", version) // only the first line has it
	for _, row := range s.Rows() {
		for a, action := range row.Actions {
			probability := strconv.FormatFloat(row.Probs[a], 'g', -1, 64)
			if row.ExactProbs != nil {
				probability = row.ExactProbs[a]
			}
			line := []string{cell(g.Players[row.Player]), cell(row.Decision), cell(action), probability, format}
			if _, err := fmt.Fprintln(w, strings.Join(line, separator)); err != nil {
				return err
			}
			format = ""
		}
	}
	return nil
}
