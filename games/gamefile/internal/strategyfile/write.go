package strategyfile

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/text"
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
	players := s.Game().Players()
	format := fmt.Sprint(formatName, " ", version) // only the first line has it
	lines := [][]string{{"player", "decision", "action", "probability", "format"}}
	for _, row := range s.Rows() {
		for a, action := range row.Actions {
			probability := strconv.FormatFloat(row.Probs[a], 'g', -1, 64)
			if row.ExactProbs != nil {
				probability = row.ExactProbs[a]
			}
			line := []string{cell(players[row.Player]), cell(row.Decision), cell(action), probability, format}
			lines = append(lines, line)
			format = ""
		}
	}
	// Without the mark, Excel takes UTF-8 for the local code page.
	if slices.ContainsFunc(lines, func(line []string) bool { return !isASCII(strings.Join(line, "")) }) {
		lines[0][0] = "\ufeff" + lines[0][0]
	}
	for _, line := range lines {
		if _, err := fmt.Fprintln(w, strings.Join(line, separator)); err != nil {
			return err
		}
	}
	return nil
}

func isASCII(s string) bool { return !strings.ContainsFunc(s, func(r rune) bool { return r > 127 }) }

// cell quotes more than encoding/csv does: whatever the reader would trim, join or take for a separator.
func cell(label string) string {
	label = text.Cell(label)
	if strings.ContainsAny(label, "\",;|\t\n\r([`") || !isASCII(label) || strings.TrimSpace(label) != label {
		return `"` + strings.ReplaceAll(label, `"`, `""`) + `"`
	}
	return label
}
